package dev.varve.frontend.external;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Bytes that are made a chunk at a time, as they are read. */
abstract class ChunkedStream extends InputStream {
    private @Nullable InputStream chunk = InputStream.nullInputStream();

    /** Null at the end, after which it is not called again. */
    abstract byte @Nullable [] nextChunk() throws IOException;

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (chunk != null && chunk.available() == 0) {
            byte[] next = nextChunk();
            chunk = next == null ? null : new ByteArrayInputStream(next);
        }
        return length == 0 ? 0 : chunk == null ? -1 : chunk.read(into, offset, length);
    }
}
