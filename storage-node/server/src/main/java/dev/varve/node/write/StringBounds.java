package dev.varve.node.write;

import dev.varve.api.table.ColumnStats;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import java.nio.charset.StandardCharsets;

/** Shortens long strings for statistics. A shortened one is never shorter than {@link ColumnStats#CUT_LENGTH}. */
final class StringBounds {
    private static final int LENGTH = ColumnStats.CUT_LENGTH;

    private StringBounds() {}

    /** A short value that is not above this one. */
    static Value atMost(Value value) {
        int[] units = units(value);
        return units.length <= LENGTH ? value : rebuild(value, units, LENGTH);
    }

    /** A short value that is not below this one. */
    static Value atLeast(Value value) {
        int[] units = units(value);
        int greatest = value instanceof Value.Text ? Character.MAX_CODE_POINT : 0xFF;
        for (int last = LENGTH - 1; last < units.length - 1; last++) {
            if (units[last] < greatest) {
                units[last] =
                        units[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : units[last] + 1;
                return rebuild(value, units, last + 1);
            }
        }
        return value;
    }

    /** The code points of text, the bytes of a binary string, and nothing for other values. */
    private static int[] units(Value value) {
        if (value instanceof Value.Bytes bytes) {
            return new String(bytes.value().toArray(), StandardCharsets.ISO_8859_1)
                    .codePoints()
                    .toArray();
        }
        return value instanceof Value.Text text ? text.value().codePoints().toArray() : new int[0];
    }

    private static Value rebuild(Value original, int[] units, int length) {
        String text = new String(units, 0, length);
        return original instanceof Value.Text
                ? new Value.Text(text)
                : new Value.Bytes(ByteString.wrap(text.getBytes(StandardCharsets.ISO_8859_1)));
    }
}
