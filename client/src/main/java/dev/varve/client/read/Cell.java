package dev.varve.client.read;

/** One value of a file, with what its format says about it. */
public record Cell(Kind kind, String text) {
    public static final Cell NULL = new Cell(Kind.NULL, "");
    static final Cell EMPTY = new Cell(Kind.EMPTY, "");

    /** What the format says. */
    public enum Kind {
        NULL,
        /** A field with nothing in it, not even quotes. */
        EMPTY,
        /** Text that may spell a value of any type. */
        UNTYPED,
        /** Text that is marked as text. */
        STRING,
        /** A number in a program's spelling. */
        NUMBER,
        /** A JSON object or array. */
        DOCUMENT,
        /** Bytes, as hex digits. */
        BYTES
    }

    boolean isBlank() {
        return kind != Kind.NULL && text.isBlank();
    }

    /** Whether a column that holds no text takes it for NULL. */
    public boolean isMissing() {
        return text.isBlank() || (kind == Kind.UNTYPED && text.equalsIgnoreCase("null"));
    }
}
