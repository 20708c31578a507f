package dev.varve.frontend.protocol;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.optimizer.ResultColumn;
import java.util.Objects;

/** How a SQL type is described to clients, which choose their own types from these fields. */
record ColumnDefinition(WireType type, int collation, long length, int decimals, int flags) {
    /** utf8mb4_0900_ai_ci. The greeting has one byte for it, and clients need only the character set. */
    static final int UTF8MB4 = 255;

    private static final int BINARY = 63;
    private static final int BYTES_PER_CHARACTER = 4;
    private static final int FLOATING_POINT = 31;
    private static final int BLOB_LENGTH = 0xFFFF;

    private static final int NOT_NULL_FLAG = 1;
    private static final int PRIMARY_KEY_FLAG = 2;
    private static final int BLOB_FLAG = 16;
    private static final int UNSIGNED_FLAG = 32;
    private static final int ZEROFILL_FLAG = 64;
    private static final int BINARY_FLAG = 128;
    private static final int ENUM_FLAG = 256;
    private static final int AUTO_INCREMENT_FLAG = 512;

    static ColumnDefinition of(DataType type) {
        int sign = type.unsigned() ? 0 : 1;
        int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
        long textBytes = (long) type.length() * BYTES_PER_CHARACTER;
        Flavor flavor = type.flavor();
        if (flavor instanceof Flavor.Enumerated) {
            return new ColumnDefinition(WireType.STRING, UTF8MB4, textBytes, 0, ENUM_FLAG);
        } else if (flavor instanceof Flavor.Year) {
            return new ColumnDefinition(WireType.YEAR, BINARY, 4, 0, UNSIGNED_FLAG | ZEROFILL_FLAG);
        } else if (flavor instanceof Flavor.Bits bits) {
            return number(WireType.BIT, bits.width(), 0, type);
        } else if (flavor instanceof Flavor.Padded) {
            return binary(WireType.STRING, type.length(), 0);
        }
        long blobBytes = flavor instanceof Flavor.Sized ? type.mostBytes() : BLOB_LENGTH;
        return switch (type.kind()) {
            case NULL -> binary(WireType.NULL, 0, 0);
            case BOOLEAN -> number(WireType.TINY, 1, 0, type);
            case TINYINT -> number(WireType.TINY, 3 + sign, 0, type);
            case SMALLINT -> number(WireType.SHORT, 5 + sign, 0, type);
            case MEDIUMINT -> number(WireType.INT24, 8 + sign, 0, type);
            case INT -> number(WireType.LONG, 10 + sign, 0, type);
            case BIGINT -> number(WireType.LONGLONG, 20, 0, type);
            case LARGEINT -> number(WireType.DECIMAL, 39 + sign, 0, type);
            case DECIMAL ->
                number(WireType.DECIMAL, type.length() + sign + Math.min(type.scale(), 1), type.scale(), type);
            case FLOAT -> number(WireType.FLOAT, 12, FLOATING_POINT, type);
            case DOUBLE -> number(WireType.DOUBLE, 22, FLOATING_POINT, type);
            case CHAR -> new ColumnDefinition(WireType.STRING, UTF8MB4, textBytes, 0, 0);
            case VARCHAR -> new ColumnDefinition(WireType.VAR_STRING, UTF8MB4, textBytes, 0, 0);
            case TEXT -> new ColumnDefinition(WireType.BLOB, UTF8MB4, blobBytes * BYTES_PER_CHARACTER, 0, BLOB_FLAG);
            case VARBINARY -> binary(WireType.VAR_STRING, type.length(), 0);
            case BLOB -> new ColumnDefinition(WireType.BLOB, BINARY, blobBytes, 0, BLOB_FLAG | BINARY_FLAG);
            case JSON -> new ColumnDefinition(WireType.JSON, BINARY, 0xFFFFFFFFL, 0, BLOB_FLAG | BINARY_FLAG);
            case DATE -> binary(WireType.DATE, 10, 0);
            case DATETIME -> binary(WireType.DATETIME, 19 + fraction, type.scale());
            case TIMESTAMP -> binary(WireType.TIMESTAMP, 19 + fraction, type.scale());
            case TIME -> binary(WireType.TIME, 10 + fraction, type.scale());
        };
    }

    /** Begins a column's packet, and leaves it to the caller to end. */
    static PacketWriter write(ResultColumn column, PacketWriter out) {
        ColumnDefinition definition = of(column.type());
        ResultColumn.Origin origin =
                Objects.requireNonNullElse(column.origin(), new ResultColumn.Origin("", "", "", "", false));
        int fixedFieldBytes = 12;
        return out.begin()
                .lengthEncoded("def")
                .lengthEncoded(origin.database())
                .lengthEncoded(origin.tableAlias())
                .lengthEncoded(origin.table())
                .lengthEncoded(column.label())
                .lengthEncoded(origin.column())
                .lengthEncoded(fixedFieldBytes)
                .fixed(2, definition.collation)
                .fixed(4, Math.min(definition.length, 0xFFFFFFFFL))
                .fixed(1, definition.type.number())
                .fixed(
                        2,
                        definition.flags
                                | (column.nullable() ? 0 : NOT_NULL_FLAG)
                                | (origin.primaryKey() ? PRIMARY_KEY_FLAG : 0)
                                | (origin.autoIncrement() ? AUTO_INCREMENT_FLAG : 0))
                .fixed(1, definition.decimals)
                .fixed(2, 0);
    }

    private static ColumnDefinition number(WireType wire, int length, int decimals, DataType type) {
        return new ColumnDefinition(wire, BINARY, length, decimals, type.unsigned() ? UNSIGNED_FLAG : 0);
    }

    private static ColumnDefinition binary(WireType wire, int length, int decimals) {
        return new ColumnDefinition(wire, BINARY, length, decimals, BINARY_FLAG);
    }
}
