package dev.varve.frontend.write.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a mapping's expressions and its WHERE for records, a batch at a time, as a query would. Where a query's
 * doubles would lose digits of a record, that record is computed again with exact numbers.
 */
final class Expressions {
    private static final int BATCH_ROWS = 16_384;
    private static final int BATCH_BYTES = 8 << 20;

    /** More digits than a double keeps. */
    private static final Pattern LONG_NUMBER = Pattern.compile("(?:\\d\\.?+){16}");

    private static final double LEAST_INEXACT = 0x1p53;

    interface Outcome {
        /** {@code computed} is null if the WHERE leaves the record out. */
        void of(Fields fields, RowWriter.@Nullable Computed computed, long number);
    }

    private static final class Waiting {
        final Fields fields;
        final long number;

        /** Its place among those that wait, and then its fields. */
        final List<Value> inputs;

        RowWriter.@Nullable Computed computed;

        @Nullable
        VarveException failure;

        Waiting(Fields fields, long number, List<Value> inputs) {
            this.fields = fields;
            this.number = number;
            this.inputs = inputs;
        }
    }

    private final Sources sources;
    private final Planner planner;
    private final WriteContext context;
    private final Outcome outcome;
    private final ObjLongConsumer<VarveException> onBad;
    private final List<Assignment> inputs = new ArrayList<>();
    private final List<ResultColumn> columns = new ArrayList<>(List.of(ResultColumn.of("", DataType.BIGINT)));
    private final List<Waiting> waiting = new ArrayList<>();

    /** Null if it would compute the same. */
    private final @Nullable Mapping exact;

    private long bytes;

    /** A field that is a column has that column's type in expressions, and any other is text. Fails if they cannot be planned. */
    Expressions(
            Sources sources,
            Planner planner,
            WriteContext context,
            Outcome outcome,
            ObjLongConsumer<VarveException> onBad) {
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
            inputs.add(new Assignment(
                    sources.fields().get(i), type, true, context.planning().zone()));
            columns.add(ResultColumn.of(names.lastIndexOf(names.get(i)) == i ? names.get(i) : "", type));
        }
        Mapping usual = sources.mapping();
        Mapping other = new Mapping(
                usual.fields(),
                usual.derived().stream()
                        .map(item -> isApproximate(item)
                                ? item
                                : new Mapping.Derived(item.name(), new Mapping.Exact(item.value())))
                        .toList(),
                usual.where() == null ? null : new Mapping.Exact(usual.where()));
        exact = plan(usual, List.of()).sql().equals(plan(other, List.of()).sql()) ? null : other;
    }

    private boolean isApproximate(Mapping.Derived item) {
        return sources.table()
                .schema()
                .find(item.name())
                .map(column -> column.type().kind())
                .filter(kind -> kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE)
                .isPresent();
    }

    private Fragment plan(Mapping mapping, List<Waiting> records) {
        return planner.planMapping(
                        new MemoryTable(
                                columns,
                                records.stream().map(each -> each.inputs).toList()),
                        mapping,
                        context.planning())
                .complete(context.planning()::evaluate);
    }

    void add(Fields fields, long number) {
        List<Value> row = new ArrayList<>(List.of(Value.of(waiting.size())));
        try {
            for (int field = 0; field < inputs.size(); field++) {
                row.add(ColumnWriter.convert(inputs.get(field), fields, field, number));
            }
        } catch (VarveException bad) {
            onBad.accept(RowWriter.located(bad, fields, row.size() - 1), fields.line());
            return;
        }
        waiting.add(new Waiting(fields.copy(), number, row));
        bytes += fields.used();
        if (waiting.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        compute(sources.mapping(), waiting);
        if (exact != null) {
            compute(exact, waiting.stream().filter(Expressions::mayLoseDigits).toList());
        }
        for (Waiting each : waiting) {
            if (each.failure != null) {
                onBad.accept(RowWriter.located(each.failure, each.fields), each.fields.line());
            } else {
                outcome.of(each.fields, each.computed, each.number);
            }
        }
        waiting.clear();
        bytes = 0;
    }

    private static boolean mayLoseDigits(Waiting record) {
        return record.inputs.stream()
                        .anyMatch(value -> value instanceof Value.Text text
                                && LONG_NUMBER.matcher(text.value()).find())
                || Stream.concat(
                                record.inputs.stream(),
                                Stream.ofNullable(record.computed).flatMap(computed -> computed.values().stream()))
                        .anyMatch(value -> (value instanceof Value.Real
                                        || value instanceof Value.Int
                                        || value instanceof Value.Decimal)
                                && Math.abs(value.asDecimal().doubleValue()) >= LEAST_INEXACT);
    }

    /** The engine does not say which row failed, so a range that fails is halved until it is one. */
    private void compute(Mapping mapping, List<Waiting> records) {
        if (records.isEmpty()) {
            return;
        }
        Fragment query = plan(mapping, records);
        List<List<Value>> results;
        try {
            results = context.queries().evaluate(query);
        } catch (VarveException failure) {
            context.cancellation().check();
            if (failure.code().kind() != ErrorCode.Kind.USER) {
                throw failure;
            } else if (records.size() == 1) {
                records.get(0).failure = failure;
            } else {
                compute(mapping, records.subList(0, records.size() / 2));
                compute(mapping, records.subList(records.size() / 2, records.size()));
            }
            return;
        }
        int last = query.outputTypes().size() - 1;
        for (List<Value> result : results) {
            Waiting record = waiting.get((int) ((Value.Int) result.get(0)).value());
            record.failure = null;
            record.computed = result.get(last).equals(Value.of(1))
                    ? new RowWriter.Computed(
                            result.subList(1, last), query.outputTypes().subList(1, last))
                    : null;
        }
    }
}
