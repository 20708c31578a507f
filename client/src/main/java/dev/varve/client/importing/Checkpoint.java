package dev.varve.client.importing;

/**
 * How far a table has been copied.
 *
 * @param position the last row's, see {@link ChunkKey}; empty before the first
 * @param checksum the sum of the rows' checksums, in 64 bits
 */
record Checkpoint(String position, long rows, long checksum) {
    static final Checkpoint START = new Checkpoint("", 0, 0);
}
