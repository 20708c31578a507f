package dev.varve.client.read;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** Presents CSV whose quoted fields have {@code \"} and {@code \\}, as Spark writes them, as RFC 4180's, which is all that FastCSV reads. */
final class BackslashEscapes extends Reader {
    private final BufferedReader in;
    private boolean quoted;
    private int pending = -1;

    BackslashEscapes(Reader in) {
        this.in = new BufferedReader(in);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        for (int i = 0; i < length; i++) {
            int c = next();
            if (c < 0) {
                return i == 0 ? -1 : i;
            }
            into[offset + i] = (char) c;
        }
        return length;
    }

    private int next() throws IOException {
        if (pending >= 0) {
            int c = pending;
            pending = -1;
            return c;
        }
        int c = in.read();
        if (c == '\\' && quoted) {
            int escaped = in.read();
            pending = escaped == '\\' ? -1 : escaped;
            return escaped == '"' ? escaped : c;
        }
        quoted ^= c == '"';
        return c;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
