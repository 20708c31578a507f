package dev.varve.api.type;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A SQL type, without nullability.
 *
 * @param length characters for text, bytes for binary strings (0 is no limit), precision for DECIMAL; otherwise 0
 * @param scale digits after the point, for DECIMAL and for types with a time
 * @param hidesZeroFraction StarRocks' bare DATETIME: microseconds are kept, and printed only when not zero
 */
public record DataType(
        TypeKind kind,
        int length,
        int scale,
        boolean unsigned,
        boolean hidesZeroFraction,
        Collation collation,
        Flavor flavor) {
    public static final int MAX_PRECISION = 38;

    public static final DataType NULL = of(TypeKind.NULL);
    public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
    public static final DataType INT = of(TypeKind.INT);
    public static final DataType BIGINT = of(TypeKind.BIGINT);
    public static final DataType DOUBLE = of(TypeKind.DOUBLE);
    public static final DataType TEXT = of(TypeKind.TEXT);
    public static final DataType DATE = of(TypeKind.DATE);

    public static final DataType YEAR = of(TypeKind.SMALLINT).asUnsigned().with(new Flavor.Year());
    /** StarRocks' bare DATETIME. */
    public static final DataType LOOSE_DATETIME =
            new DataType(TypeKind.DATETIME, 0, 6, false, true, Collation.BYTES, Flavor.PLAIN);

    public static DataType of(TypeKind kind) {
        return of(kind, 0, 0);
    }

    public static DataType of(TypeKind kind, int length, int scale) {
        return new DataType(kind, length, scale, false, false, Collation.BYTES, Flavor.PLAIN);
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
        return new DataType(kind, length, scale, true, hidesZeroFraction, collation, flavor);
    }

    public static DataType bit(int width) {
        TypeKind kind = width <= Byte.SIZE ? TypeKind.TINYINT : width <= Integer.SIZE ? TypeKind.INT : TypeKind.BIGINT;
        return of(kind).asUnsigned().with(new Flavor.Bits(width));
    }

    public static DataType enumeration(List<String> members) {
        return varchar(members.stream()
                        .mapToInt(member -> member.codePointCount(0, member.length()))
                        .max()
                        .orElse(0))
                .with(new Flavor.Enumerated(members));
    }

    public DataType with(Flavor other) {
        return new DataType(kind, length, scale, unsigned, hidesZeroFraction, collation, other);
    }

    /** Only text takes a collation. Any other type stays as it is. */
    public DataType with(Collation other) {
        return kind.isText() && other != collation
                ? new DataType(kind, length, scale, unsigned, hidesZeroFraction, other, flavor)
                : this;
    }

    /** The ordinary type that stores its values. */
    public DataType plain() {
        return flavor instanceof Flavor.Plain ? this : with(Flavor.PLAIN);
    }

    /** The most bytes that a TEXT or BLOB may have. */
    public long mostBytes() {
        return flavor instanceof Flavor.Sized sized ? sized.size().bytes() : Long.MAX_VALUE;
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

    /** The type as SHOW CREATE TABLE writes it, without its collation. */
    public String sql() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (flavor instanceof Flavor.Enumerated choice) {
            return choice.members().stream()
                    .map(member -> member.replace("\\", "\\\\")
                            .replace("'", "''")
                            .replace("\n", "\\n")
                            .replace("\r", "\\r")
                            .replace("\0", "\\0"))
                    .collect(Collectors.joining("','", "enum('", "')"));
        } else if (flavor instanceof Flavor.Bits bits) {
            return "bit(" + bits.width() + ")";
        } else if (flavor instanceof Flavor.Sized sized) {
            return sized.size().name().toLowerCase(Locale.ROOT) + name;
        } else if (!(flavor instanceof Flavor.Plain)) {
            return flavor instanceof Flavor.Year ? "year" : "binary(" + length + ")";
        }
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
