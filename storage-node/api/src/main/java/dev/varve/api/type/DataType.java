package dev.varve.api.type;

import java.util.Locale;

/**
 * A SQL type, without nullability.
 *
 * @param length characters for text, bytes for binary strings (0 is no limit), precision for DECIMAL; otherwise 0
 * @param scale digits after the point, for DECIMAL and for types with a time
 * @param hidesZeroFraction StarRocks' bare DATETIME: microseconds are kept, and printed only when not zero
 */
public record DataType(TypeKind kind, int length, int scale, boolean unsigned, boolean hidesZeroFraction) {
    public static final int MAX_PRECISION = 38;

    public static final DataType NULL = of(TypeKind.NULL);
    public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
    public static final DataType INT = of(TypeKind.INT);
    public static final DataType BIGINT = of(TypeKind.BIGINT);
    public static final DataType DOUBLE = of(TypeKind.DOUBLE);
    public static final DataType TEXT = of(TypeKind.TEXT);
    public static final DataType DATE = of(TypeKind.DATE);

    public static DataType of(TypeKind kind) {
        return of(kind, 0, 0);
    }

    public static DataType of(TypeKind kind, int length, int scale) {
        return new DataType(kind, length, scale, false, false);
    }

    public static DataType decimal(int precision, int scale) {
        return of(TypeKind.DECIMAL, precision, scale);
    }

    public static DataType varchar(int length) {
        return of(TypeKind.VARCHAR, length, 0);
    }

    public static DataType datetime(int scale) {
        return of(TypeKind.DATETIME, 0, scale);
    }

    public DataType asUnsigned() {
        return new DataType(kind, length, scale, true, hidesZeroFraction);
    }

    /** The width of an integer type. */
    public int bits() {
        return switch (kind) {
            case BOOLEAN, TINYINT -> 8;
            case SMALLINT -> 16;
            case MEDIUMINT -> 24;
            case INT -> 32;
            case BIGINT -> 64;
            case LARGEINT -> 128;
            default -> throw new IllegalStateException(kind + " is not an integer type");
        };
    }

    /** The type as SHOW CREATE TABLE writes it. */
    public String sql() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        String size =
                switch (kind) {
                    case DECIMAL -> "(" + length + "," + scale + ")";
                    case CHAR, VARCHAR, VARBINARY -> "(" + length + ")";
                    case DATETIME, TIMESTAMP, TIME -> scale == 0 || hidesZeroFraction ? "" : "(" + scale + ")";
                    default -> "";
                };
        return name + size + (unsigned ? " unsigned" : "");
    }
}
