package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.optimizer.statement.CreateTable;
import java.util.List;
import java.util.stream.Stream;

/** Resolves type names, with the aliases of Doris, StarRocks and MySQL. */
final class ColumnTypes {
    private static final int BARE_VARCHAR = 65_533;
    private static final int LONGEST_VARCHAR = 1_048_576;
    private static final int LONGEST_CHAR = 255;
    private static final long BYTES_PER_CHARACTER = 4;
    private static final int BARE_TEXT_BYTES = 65_535;
    private static final int FINEST_TIME = 6;
    private static final int FLOAT_BITS = 24;

    private ColumnTypes() {}

    /** {@code keepsFraction} says what a {@link BareDatetime} is. */
    static DataType resolve(CreateTable.TypeSpec spec, String column, boolean keepsFraction) {
        List<Integer> sizes = spec.sizes();
        DataType type =
                switch (spec.name()) {
                    case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
                    case "TINYINT" ->
                        sizes.equals(List.of(1)) && !spec.unsigned() ? DataType.BOOLEAN : DataType.of(TypeKind.TINYINT);
                    case "SMALLINT", "MEDIUMINT", "BIGINT", "LARGEINT", "JSON" ->
                        DataType.of(TypeKind.valueOf(spec.name()));
                    case "INT", "INTEGER" -> DataType.INT;
                    case "DECIMAL", "DEC", "NUMERIC", "FIXED", "DECIMALV2", "DECIMAL32", "DECIMAL64", "DECIMAL128" ->
                        decimal(sizes, column);
                    case "DECIMALV3" ->
                        sizes.isEmpty() ? DataType.decimal(DataType.MAX_PRECISION, 9) : decimal(sizes, column);
                    case "FLOAT", "DOUBLE", "REAL" -> real(spec);
                    case "CHAR", "CHARACTER", "NCHAR" -> string(TypeKind.CHAR, size(sizes, 0, 1), LONGEST_CHAR, column);
                    case "VARCHAR", "NVARCHAR" ->
                        string(TypeKind.VARCHAR, size(sizes, 0, BARE_VARCHAR), LONGEST_VARCHAR, column);
                    case "VARBINARY" ->
                        string(TypeKind.VARBINARY, size(sizes, 0, BARE_VARCHAR), LONGEST_VARCHAR, column);
                    case "BINARY" ->
                        string(TypeKind.VARBINARY, size(sizes, 0, 1), LONGEST_CHAR, column)
                                .with(new Flavor.Padded());
                    case "STRING" -> DataType.TEXT;
                    case "TEXT" -> holding(DataType.TEXT, BYTES_PER_CHARACTER * size(sizes, 0, 0));
                    case "BLOB" -> holding(DataType.of(TypeKind.BLOB), size(sizes, 0, 0));
                    case "TINYTEXT", "MEDIUMTEXT", "LONGTEXT", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB" -> {
                        int cut = spec.name().length() - "TEXT".length();
                        yield DataType.of(TypeKind.valueOf(spec.name().substring(cut)))
                                .with(new Flavor.Sized(
                                        Flavor.Size.valueOf(spec.name().substring(0, cut))));
                    }
                    case "ENUM" ->
                        DataType.enumeration(spec.members().stream()
                                .map(member -> member.replaceFirst(" ++$", ""))
                                .toList());
                    case "BIT" -> bit(size(sizes, 0, 1), column);
                    case "YEAR" -> {
                        if (size(sizes, 0, 4) != 4) {
                            throw ErrorCode.INVALID_YEAR_WIDTH.error(
                                    "Invalid display width for '" + column + "'. Use YEAR instead.");
                        }
                        yield DataType.YEAR;
                    }
                    case "DATE", "DATEV2" -> DataType.DATE;
                    case "DATETIME", "DATETIMEV2" ->
                        keepsFraction && sizes.isEmpty()
                                ? DataType.LOOSE_DATETIME
                                : time(TypeKind.DATETIME, sizes, column);
                    case "TIMESTAMP", "TIME" -> time(TypeKind.valueOf(spec.name()), sizes, column);
                    default -> throw VarveException.notSupported("the type " + spec.name() + " of column " + column);
                };
        if (spec.unsigned()
                && (!type.kind().isNumeric() || type.kind() == TypeKind.LARGEINT || type.kind() == TypeKind.BOOLEAN)) {
            throw ErrorCode.SYNTAX.error("The type " + spec.name() + " of column '" + column + "' cannot be UNSIGNED");
        }
        return spec.unsigned() ? type.asUnsigned() : type;
    }

    /** TEXT(n) and BLOB(n) are the smallest size that holds so much. */
    private static DataType holding(DataType bare, long bytes) {
        if (bytes == 0 || (bytes > Flavor.Size.TINY.bytes() && bytes <= BARE_TEXT_BYTES)) {
            return bare;
        }
        return bare.with(new Flavor.Sized(Stream.of(Flavor.Size.values())
                .filter(size -> size.bytes() >= bytes)
                .findFirst()
                .orElse(Flavor.Size.LONG)));
    }

    private static DataType bit(int width, String column) {
        if (width < 1 || width > Long.SIZE) {
            throw ErrorCode.WIDTH_TOO_BIG.error(
                    "Display width out of range for column '" + column + "' (max = " + Long.SIZE + ")");
        }
        return DataType.bit(width);
    }

    private static DataType decimal(List<Integer> sizes, String column) {
        int precision = size(sizes, 0, 10);
        int scale = size(sizes, 1, 0);
        if (precision > DataType.MAX_PRECISION) {
            throw tooPrecise(precision, DataType.MAX_PRECISION, column);
        }
        if (scale > precision) {
            throw ErrorCode.SCALE_ABOVE_PRECISION.error("For decimal(M,D), M must be >= D (column '" + column + "')");
        }
        return DataType.decimal(precision == 0 ? 10 : precision, scale);
    }

    private static DataType real(CreateTable.TypeSpec spec) {
        if (spec.sizes().size() > 1) {
            throw VarveException.notSupported(spec.name() + "(M,D); use DECIMAL(M,D), or " + spec.name() + " alone");
        }
        return spec.name().equals("FLOAT") && size(spec.sizes(), 0, FLOAT_BITS) <= FLOAT_BITS
                ? DataType.of(TypeKind.FLOAT)
                : DataType.DOUBLE;
    }

    private static DataType string(TypeKind kind, int length, int longest, String column) {
        if (length > longest) {
            throw ErrorCode.COLUMN_TOO_LONG.error("Column length too big for column '" + column + "' (max = " + longest
                    + "); use BLOB or TEXT instead");
        }
        return DataType.of(kind, length, 0);
    }

    private static DataType time(TypeKind kind, List<Integer> sizes, String column) {
        int scale = size(sizes, 0, 0);
        if (scale > FINEST_TIME) {
            throw tooPrecise(scale, FINEST_TIME, column);
        }
        return DataType.of(kind, 0, scale);
    }

    private static VarveException tooPrecise(int given, int most, String column) {
        return ErrorCode.PRECISION_TOO_BIG.error(
                "Too-big precision " + given + " specified for '" + column + "'. Maximum is " + most + ".");
    }

    private static int size(List<Integer> sizes, int position, int ifAbsent) {
        return position < sizes.size() ? sizes.get(position) : ifAbsent;
    }
}
