package dev.varve.api.type;

import dev.varve.api.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A SQL type, without nullability.
 *
 * @param length characters for text, bytes for binary strings (0 is no limit), precision for DECIMAL; otherwise 0
 * @param scale digits after the point, for DECIMAL and for types with a time
 * @param hidesZeroFraction StarRocks' bare DATETIME: microseconds are kept, and printed only when not zero
 * @param elements the types that this one holds; empty for a scalar
 */
public record DataType(
        TypeKind kind,
        int length,
        int scale,
        boolean unsigned,
        boolean hidesZeroFraction,
        Collation collation,
        Flavor flavor,
        List<Element> elements) {
    /** A type that another holds, such as an array's element or a struct's field. */
    public record Element(String name, DataType type) {}

    public static final int MAX_PRECISION = 38;

    /** A nested type holds fewer types than this. */
    public static final int MOST_PARTS = 1024;

    private static final int DEEPEST = 15;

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
            new DataType(TypeKind.DATETIME, 0, 6, false, true, Collation.BYTES, Flavor.PLAIN, List.of());

    public DataType {
        elements = List.copyOf(elements);
    }

    public static DataType of(TypeKind kind) {
        return of(kind, 0, 0);
    }

    public static DataType of(TypeKind kind, int length, int scale) {
        return new DataType(kind, length, scale, false, false, Collation.BYTES, Flavor.PLAIN, List.of());
    }

    public static DataType array(DataType item) {
        return nested(TypeKind.ARRAY, List.of(new Element("element", item)));
    }

    public static DataType map(DataType key, DataType value) {
        if (key.kind().isComposite()) {
            throw ErrorCode.WRONG_ARGUMENTS.error("The keys of a MAP cannot be of the type " + key.sql());
        }
        return nested(TypeKind.MAP, List.of(new Element("key", key), new Element("value", value)));
    }

    public static DataType struct(List<Element> fields) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Element field : fields) {
            if (!names.add(field.name())) {
                throw ErrorCode.DUPLICATE_COLUMN.error("Duplicate field name '" + field.name() + "'");
            }
        }
        return nested(TypeKind.STRUCT, fields);
    }

    private static DataType nested(TypeKind kind, List<Element> elements) {
        DataType type = new DataType(kind, 0, 0, false, false, Collation.BYTES, Flavor.PLAIN, elements);
        if (type.depth() > DEEPEST || type.partCount() >= MOST_PARTS) {
            throw ErrorCode.TOO_DEEP.error(
                    "A type is too large: the limits are " + DEEPEST + " levels and " + (MOST_PARTS - 1) + " parts");
        }
        return type;
    }

    private int depth() {
        return elements.stream()
                .mapToInt(element -> 1 + element.type().depth())
                .max()
                .orElse(0);
    }

    /** How many types it holds, at any depth. A map's entry counts as one. */
    public int partCount() {
        return (kind == TypeKind.MAP ? 1 : 0)
                + elements.stream()
                        .mapToInt(element -> 1 + element.type().partCount())
                        .sum();
    }

    /** The type at a place of a nested value: an array's item, a struct's field, or a map's entry, which is a struct. */
    public DataType part(int place) {
        return kind == TypeKind.MAP
                ? new DataType(TypeKind.STRUCT, 0, 0, false, false, Collation.BYTES, Flavor.PLAIN, elements)
                : elements.get(kind == TypeKind.STRUCT ? place : 0).type();
    }

    /** The place of a struct's field, by its name in any case; -1 if there is none. */
    public int placeOf(String field) {
        return IntStream.range(0, elements.size())
                .filter(i -> elements.get(i).name().equalsIgnoreCase(field))
                .findFirst()
                .orElse(-1);
    }

    /** Whether it is of some kind, or holds one that is. */
    public boolean involves(Predicate<TypeKind> wanted) {
        return wanted.test(kind)
                || elements.stream().anyMatch(element -> element.type().involves(wanted));
    }

    /** Whether a nested type can hold it. What MySQL adds to a column, such as a collation or a zone, has no place there. */
    public boolean fitsInNested() {
        return flavor instanceof Flavor.Plain
                && collation.isBytes()
                && kind != TypeKind.TIMESTAMP
                && kind != TypeKind.TIME;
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
        return new DataType(kind, length, scale, true, hidesZeroFraction, collation, flavor, elements);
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
        return new DataType(kind, length, scale, unsigned, hidesZeroFraction, collation, other, elements);
    }

    /** Only text takes a collation. Any other type stays as it is. */
    public DataType with(Collation other) {
        return kind.isText() && other != collation
                ? new DataType(kind, length, scale, unsigned, hidesZeroFraction, other, flavor, elements)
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

    /** The most characters or bytes that a string may have. */
    public long longest() {
        return StringType.hasLength(this) ? length : mostBytes();
    }

    /** The width of an integer type. */
    public int bits() {
        if (kind.declaration() instanceof IntegerType integer) {
            return integer.bits();
        }
        throw new IllegalStateException(kind + " is not an integer type");
    }

    /** What gives the type its forms: its kind's declaration, unless its flavor has one. */
    public TypeDeclaration declaration() {
        if (flavor instanceof Flavor.Plain) {
            return kind.declaration();
        } else if (flavor instanceof Flavor.Enumerated) {
            return EnumType.INSTANCE;
        } else if (flavor instanceof Flavor.Bits) {
            return BitType.INSTANCE;
        } else if (flavor instanceof Flavor.Subset) {
            return SetType.INSTANCE;
        } else if (flavor instanceof Flavor.FixedReal || flavor instanceof Flavor.ZeroFilled) {
            return DisplayedNumberType.INSTANCE;
        }
        return flavor instanceof Flavor.Year ? YearType.INSTANCE : kind.declaration();
    }

    /** The type as SQL writes it, without its collation. */
    public String sql() {
        return declaration().sql(this);
    }
}
