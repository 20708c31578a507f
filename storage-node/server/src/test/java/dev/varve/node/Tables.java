package dev.varve.node;

import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Schemas and rows for tests. Column ids count from 1, and column 1 is the key. */
public final class Tables {
    private Tables() {}

    public static List<Column> columns(DataType... types) {
        return IntStream.range(0, types.length)
                .mapToObj(i -> Column.of(i + 1, "col" + (i + 1), types[i], true))
                .toList();
    }

    public static TableSchema table(KeyModel model, DataType... types) {
        return table(model, columns(types), null);
    }

    public static TableSchema table(KeyModel model, List<Column> columns, Integer sequence) {
        return new TableSchema(
                1, columns, model, List.of(1), sequence, List.of(1), List.of(), List.of(), TableSchema.Compression.LZ4);
    }

    public static TableSchema partitioned(KeyModel model, DataType... types) {
        return new TableSchema(
                1,
                columns(types),
                model,
                List.of(1),
                null,
                List.of(1),
                List.of(1),
                List.of(1),
                TableSchema.Compression.ZSTD);
    }

    public static List<Value> row(Object... values) {
        return Arrays.stream(values)
                .map(value -> value instanceof Value given
                        ? given
                        : value instanceof Number number ? Value.of(number.longValue()) : Value.of((String) value))
                .toList();
    }
}
