package dev.varve.frontend.write.rows;

import dev.varve.api.VarveException;
import dev.varve.api.load.ColumnQuery;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.frontend.read.Queries;
import dev.varve.optimizer.Planner;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The defaults that one statement gives its rows. An expression is computed once, or for each row if it is random. Several threads may ask. */
public final class ComputedDefaults {
    private static final int MOST_AT_ONCE = 8192;

    private final TableSchema schema;
    private final Planner planner;
    private final Instant now;
    private final ZoneId zone;
    private final Function<Fragment, List<List<Value>>> engine;
    private final Map<Integer, Supply> supplies = new HashMap<>();

    private final class Supply {
        private final ColumnQuery query;
        private final Deque<Value> ready = new ArrayDeque<>();
        private int count = 1;

        Supply(Column column) {
            query = planner.columnQuery(schema, column, now, zone);
        }

        Value next() {
            if (!query.inputs().isEmpty()) {
                throw VarveException.notSupported(
                        "the DEFAULT of '" + query.column().name()
                                + "', which reads other columns, in a load or for rows that are stored; give the column a value");
            }
            if (ready.isEmpty()) {
                ready.addAll(query.values(Collections.nCopies(count, List.of()), 1, engine));
                count = Math.min(MOST_AT_ONCE, count * 8);
            }
            return query.varies() ? ready.remove() : ready.element();
        }
    }

    ComputedDefaults(
            TableSchema schema,
            Planner planner,
            Instant now,
            ZoneId zone,
            Function<Fragment, List<List<Value>>> engine) {
        this.schema = schema;
        this.planner = planner;
        this.now = now;
        this.zone = zone;
        this.engine = engine;
    }

    public ComputedDefaults(TableSchema schema, Queries queries) {
        this(
                schema,
                queries.engines().planner(),
                queries.planning().now(),
                queries.planning().zone(),
                queries::evaluate);
    }

    public Value next(Column column) {
        return column.defaultValue() instanceof Column.Default.Computed
                ? nextComputed(column)
                : column.defaultAt(now, zone);
    }

    /** Whether two rows can get different values. */
    public boolean varies(Column column) {
        return column.defaultValue() instanceof Column.Default.Computed
                && (supply(column).query.varies() || readsRow(column));
    }

    /** Whether it is left to {@link #fill}. */
    boolean readsRow(Column column) {
        return column.defaultValue() instanceof Column.Default.Computed
                && !supply(column).query.inputs().isEmpty();
    }

    /** Computes the defaults that read other columns, wherever some rows have a null. {@code firstRow} is for errors. */
    void fill(List<@Nullable Value[]> rows, long firstRow) {
        for (Column column : schema.columns()) {
            if (readsRow(column)) {
                int position = schema.position(column.id());
                ColumnQuery query = supply(column).query;
                List<@Nullable Value[]> lacking =
                        rows.stream().filter(row -> row[position] == null).toList();
                Iterator<Value> values = query.values(
                                lacking.stream()
                                        .map(row -> query.inputs().stream()
                                                .map(input -> Objects.requireNonNullElse(row[input], Value.NULL))
                                                .toList())
                                        .toList(),
                                firstRow,
                                engine)
                        .iterator();
                lacking.forEach(row -> row[position] = values.next());
            }
        }
    }

    private synchronized Value nextComputed(Column column) {
        return supply(column).next();
    }

    private synchronized Supply supply(Column column) {
        return supplies.computeIfAbsent(column.id(), id -> new Supply(column));
    }
}
