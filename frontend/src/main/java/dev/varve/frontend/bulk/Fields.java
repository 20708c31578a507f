package dev.varve.frontend.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** One record of a file, as bytes. A reader fills the same one again and again, so a load allocates nothing for each value. */
final class Fields {
    /** ABSENT is a key that a JSON object lacks. */
    enum Kind {
        TEXT,
        NULL,
        ABSENT
    }

    private final Kind[] kinds;
    private final int[] ends;
    private byte[] bytes = new byte[0];
    private int count;
    private long line;

    /** Fields past the expected number are only counted. */
    Fields(int expected) {
        kinds = new Kind[expected];
        ends = new int[expected + 1];
    }

    void begin(long firstLine) {
        line = firstLine;
        count = 0;
    }

    /** The buffer, with room for some bytes from {@link #used} on. */
    byte[] room(int more) {
        if (used() + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(used() + more, 2 * bytes.length));
        }
        return bytes;
    }

    int used() {
        return ends[Math.min(count, kinds.length)];
    }

    /** Ends a field whose bytes have been put in the buffer. */
    void add(Kind kind, int length) {
        if (count < kinds.length) {
            kinds[count] = kind;
            ends[count + 1] = ends[count] + length;
        }
        count++;
    }

    void add(byte[] text) {
        System.arraycopy(text, 0, room(text.length), used(), text.length);
        add(Kind.TEXT, text.length);
    }

    int expected() {
        return kinds.length;
    }

    int count() {
        return count;
    }

    /** Where the record starts in its file, from 1. */
    long line() {
        return line;
    }

    Kind kind(int field) {
        return kinds[field];
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int field) {
        return ends[field];
    }

    int end(int field) {
        return ends[field + 1];
    }

    String text(int field) {
        return new String(bytes, start(field), end(field) - start(field), UTF_8);
    }

    Fields copy() {
        Fields copy = new Fields(kinds.length);
        System.arraycopy(kinds, 0, copy.kinds, 0, kinds.length);
        System.arraycopy(ends, 0, copy.ends, 0, ends.length);
        copy.bytes = Arrays.copyOf(bytes, used());
        copy.count = count;
        copy.line = line;
        return copy;
    }
}
