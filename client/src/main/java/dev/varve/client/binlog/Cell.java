package dev.varve.client.binlog;

import java.io.Serializable;

/** A value, as far as the binlog says what it is. By default it has no signs, character sets or members. */
public sealed interface Cell extends Serializable {
    /** An integer, the place of an ENUM's member, or the bits of a SET's. {@code bits} has zeros above its {@code bytes}. */
    record Whole(long bits, int bytes) implements Cell {
        public long signed() {
            int above = Long.SIZE - Byte.SIZE * bytes;
            return bits << above >> above;
        }
    }

    /** Any other number, a date, a time or JSON, as MySQL prints it. A TIMESTAMP is in UTC. */
    record Printed(String text) implements Cell {}

    /** A string, a BIT or a geometry, as it is stored. */
    @SuppressWarnings("ArrayRecordComponent")
    record Stored(byte[] bytes) implements Cell {}
}
