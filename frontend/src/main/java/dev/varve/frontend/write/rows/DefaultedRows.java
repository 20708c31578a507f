package dev.varve.frontend.write.rows;

import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands rows on in their order. Where a table has defaults that read other columns, rows first wait to have those computed together. */
final class DefaultedRows {
    private static final int MOST_WAITING = 2048;

    private final ComputedDefaults defaults;
    private final boolean waits;
    private final List<@Nullable Value[]> rows = new ArrayList<>();
    private final List<Consumer<List<Value>>> takers = new ArrayList<>();
    private long done;

    DefaultedRows(TableSchema schema, ComputedDefaults defaults) {
        this.defaults = defaults;
        waits = schema.columns().stream().anyMatch(defaults::readsRow);
    }

    /** A null stands for such a default. */
    void add(@Nullable Value[] row, Consumer<List<Value>> taker) {
        if (!waits) {
            taker.accept(Arrays.asList(row));
            return;
        }
        rows.add(row);
        takers.add(taker);
        if (rows.size() == MOST_WAITING) {
            flush();
        }
    }

    void flush() {
        defaults.fill(rows, done + 1);
        for (int i = 0; i < rows.size(); i++) {
            takers.get(i).accept(Arrays.asList(rows.get(i)));
        }
        done += rows.size();
        rows.clear();
        takers.clear();
    }
}
