package dev.varve.client.binlog;

/**
 * A place between two transactions in a server's binlog.
 *
 * @param began when the file was started, in seconds, which tells it from a later file of the same name; 0 if unknown
 */
public record Position(String file, long offset, long began) {
    public boolean isBefore(Position other) {
        return file.equals(other.file) ? offset < other.offset : number() < other.number();
    }

    private long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
