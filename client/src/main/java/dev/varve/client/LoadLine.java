package dev.varve.client;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One line in LOAD DATA's default format, built field by field in a buffer that is used again. */
public final class LoadLine {
    private byte[] buffer = new byte[1024];
    private int length;

    public void clear() {
        length = 0;
    }

    /** It lasts until the next change. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(buffer, 0, length);
    }

    public void add(byte @Nullable [] value, boolean isLast) {
        int needed = length + 2 * (value == null ? 1 : value.length) + 2;
        if (needed > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(needed, 2 * buffer.length));
        }
        if (value == null) {
            escape('N');
        } else {
            for (byte b : value) {
                switch (b) {
                    case '\t' -> escape('t');
                    case '\n' -> escape('n');
                    case '\r' -> escape('r');
                    case 0 -> escape('0');
                    // At the very start the server would skip the bytes of a byte-order mark.
                    case '\\', (byte) 0xEF -> escape(b);
                    default -> buffer[length++] = b;
                }
            }
        }
        buffer[length++] = (byte) (isLast ? '\n' : '\t');
    }

    private void escape(int code) {
        buffer[length++] = '\\';
        buffer[length++] = (byte) code;
    }
}
