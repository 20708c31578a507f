package dev.varve.frontend.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Computes a mapping's expressions and its WHERE for records, a batch at a time, as a query would. */
final class Expressions {
    private static final int BATCH_ROWS = 16_384;
    private static final int BATCH_BYTES = 8 << 20;

    interface Outcome {
        /** {@code computed} is null if the WHERE leaves the record out. */
        void of(Fields fields, RowWriter.@Nullable Computed computed, long number);
    }

    private record Waiting(Fields fields, long number) {}

    private final Sources sources;
    private final Planner planner;
    private final StatementContext context;
    private final Outcome outcome;
    private final Consumer<VarveException> onBad;
    private final List<Assignment> inputs = new ArrayList<>();
    private final List<ResultColumn> columns = new ArrayList<>(List.of(ResultColumn.of("", DataType.BIGINT)));
    private final List<Waiting> waiting = new ArrayList<>();
    private final List<List<Value>> rows = new ArrayList<>();
    private long bytes;

    /** A field that is a column has that column's type in expressions, and any other is text. Fails if they cannot be planned. */
    Expressions(
            Sources sources,
            Planner planner,
            StatementContext context,
            Outcome outcome,
            Consumer<VarveException> onBad) {
        this.onBad = onBad;
        this.sources = sources;
        this.planner = planner;
        this.context = context;
        this.outcome = outcome;
        TableSchema schema = sources.table().schema();
        List<String> names = sources.fields().stream().map(Sources::fold).toList();
        for (int i = 0; i < names.size(); i++) {
            int field = i;
            DataType type = schema.find(names.get(i))
                    .filter(column -> sources.fieldOf(schema.position(column.id())) == field
                            && !column.equals(TableSchema.DELETED))
                    .map(Column::type)
                    .filter(own -> own.kind() != TypeKind.TIMESTAMP)
                    .orElse(DataType.TEXT);
            inputs.add(new Assignment(sources.fields().get(i), type, true, context.zone()));
            columns.add(ResultColumn.of(names.lastIndexOf(names.get(i)) == i ? names.get(i) : "", type));
        }
        planner.planMapping(new MemoryTable(columns, List.of()), sources.mapping(), context);
    }

    void add(Fields fields, long number) {
        List<Value> row = new ArrayList<>(List.of(Value.of(waiting.size())));
        try {
            for (int field = 0; field < inputs.size(); field++) {
                row.add(ColumnWriter.convert(inputs.get(field), fields, field, number));
            }
        } catch (VarveException bad) {
            onBad.accept(RowWriter.located(bad, fields, row.size() - 1));
            return;
        }
        rows.add(row);
        waiting.add(new Waiting(fields.copy(), number));
        bytes += fields.used();
        if (rows.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        if (!rows.isEmpty()) {
            compute(0, rows.size());
        }
        waiting.clear();
        rows.clear();
        bytes = 0;
    }

    /** The engine does not say which row failed, so a range that fails is halved until it is one. */
    private void compute(int from, int to) {
        Fragment query =
                planner.planMapping(new MemoryTable(columns, rows.subList(from, to)), sources.mapping(), context);
        List<List<Value>> results;
        try {
            results = new ArrayList<>(context.evaluate(query));
        } catch (VarveException failure) {
            context.cancellation().check();
            if (failure.code().kind() != ErrorCode.Kind.USER) {
                throw failure;
            } else if (to - from == 1) {
                onBad.accept(RowWriter.located(failure, waiting.get(from).fields()));
            } else {
                compute(from, (from + to) / 2);
                compute((from + to) / 2, to);
            }
            return;
        }
        int last = query.outputTypes().size() - 1;
        results.sort(Comparator.comparing(result -> result.get(0)));
        for (int i = from; i < to; i++) {
            List<Value> result = results.get(i - from);
            outcome.of(
                    waiting.get(i).fields(),
                    result.get(last).equals(Value.of(1))
                            ? new RowWriter.Computed(
                                    result.subList(1, last), query.outputTypes().subList(1, last))
                            : null,
                    waiting.get(i).number());
        }
    }
}
