package dev.varve.frontend.protocol;

import java.util.Arrays;
import java.util.OptionalInt;

/** The protocol's numbers for types. */
enum WireType {
    TINY(1, 1),
    SHORT(2, 2),
    LONG(3, 4),
    FLOAT(4, 4),
    DOUBLE(5, 8),
    NULL(6, 0),
    TIMESTAMP(7),
    LONGLONG(8, 8),
    INT24(9, 4),
    DATE(10),
    TIME(11),
    DATETIME(12),
    YEAR(13, 2),
    JSON(245),
    DECIMAL(246),
    BLOB(252),
    VAR_STRING(253),
    STRING(254);

    private static final int LENGTH_PREFIXED = -1;

    private final int number;
    private final int width;

    WireType(int number) {
        this(number, LENGTH_PREFIXED);
    }

    WireType(int number, int width) {
        this.number = number;
        this.width = width;
    }

    int number() {
        return number;
    }

    /** The bytes of a value in binary form. Empty when the value starts with its length. */
    static OptionalInt binaryWidth(int number) {
        return Arrays.stream(values())
                .filter(type -> type.number == number && type.width != LENGTH_PREFIXED)
                .mapToInt(type -> type.width)
                .findFirst();
    }
}
