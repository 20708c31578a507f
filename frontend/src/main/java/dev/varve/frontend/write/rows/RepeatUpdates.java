package dev.varve.frontend.write.rows;

import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.optimizer.UpdatePlan;
import dev.varve.optimizer.snapshot.TableDefinition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Applies ON DUPLICATE KEY UPDATE to the rows that an INSERT meets, with the effect of doing so one by one.
 *
 * <p>An update that leaves its row's keys alone cannot change which row a later one meets, so it waits. The waiting ones are
 * computed in rounds, each with the next update of every row.
 */
final class RepeatUpdates {
    /** {@code operands} are the row that could not be inserted, then its borrowed values. {@code number} is for errors. */
    private record Update(KeyedRows.Row row, List<Value> operands, long number) {}

    private final TableSchema schema;
    private final List<UpdatePlan.Step> steps;
    private final List<Assignment> targets;
    private final Map<Integer, Value> stamps;
    private final WriteContext context;
    private final GeneratedValues generated;
    private final Map<KeyedRows.Row, Queue<Update>> waiting = new LinkedHashMap<>();
    private long changed;
    private long lastNumber;
    private InsertId insertId = InsertId.NONE;

    RepeatUpdates(TableSchema schema, List<UpdatePlan.Step> steps, WriteContext context) {
        this.schema = schema;
        this.steps = steps;
        this.context = context;
        generated = new GeneratedValues(schema, context.queries());
        targets = steps.stream()
                .map(step -> schema.columns()
                        .get(step.position())
                        .assignment(context.planning().zone()))
                .toList();
        stamps = ChangeWriter.stamps(
                schema, steps.stream().map(UpdatePlan.Step::position).toList(), context);
    }

    void apply(KeyedRows rows, KeyedRows.Row row, List<Value> operands, long number) {
        Update update = new Update(row, operands, number);
        int width = schema.columns().size();
        boolean keysStay = stamps.keySet().stream().noneMatch(rows::isKeyColumn)
                && steps.stream()
                        .filter(step -> rows.isKeyColumn(step.position()))
                        .allMatch(step -> step.copies() == step.position()
                                || (step.copies() == width + step.position()
                                        && operands.get(step.position()).equals(row.values.get(step.position()))));
        if (keysStay) {
            waiting.computeIfAbsent(row, first -> new ArrayDeque<>()).add(update);
        } else {
            finish();
            rows.set(row, computed(List.of(update)).get(0));
        }
    }

    /** Applies those that wait. */
    void finish() {
        while (!waiting.isEmpty()) {
            context.cancellation().check();
            List<Update> round = waiting.values().stream().map(Queue::remove).toList();
            waiting.values().removeIf(Queue::isEmpty);
            List<List<Value>> results = computed(round);
            for (int i = 0; i < round.size(); i++) {
                round.get(i).row().values = results.get(i);
            }
        }
    }

    /** How many updates changed their row. */
    long changed() {
        return changed;
    }

    /** The last argument of LAST_INSERT_ID, or else the AUTO_INCREMENT value of the last row that changed. */
    InsertId insertId() {
        return insertId;
    }

    private List<List<Value>> computed(List<Update> updates) {
        List<List<Value>> inputs = new ArrayList<>();
        for (Update update : updates) {
            List<Value> input = new ArrayList<>(update.row().values);
            input.addAll(update.operands());
            inputs.add(input);
        }
        for (int s = 0; s < steps.size(); s++) {
            UpdatePlan.Step step = steps.get(s);
            List<Value> values = step.values().apply(inputs).complete(context.queries()::evaluate);
            for (int i = 0; i < inputs.size(); i++) {
                List<Value> input = inputs.get(i);
                long number = updates.get(i).number();
                input.set(
                        step.position(),
                        targets.get(s).convertOver(input.get(step.position()), values.get(i), step.type(), number));
                if (step.reported()) {
                    report(
                            new Assignment(
                                            "LAST_INSERT_ID",
                                            DataType.BIGINT,
                                            true,
                                            context.planning().zone())
                                    .convert(values.get(i), number),
                            true,
                            updates.get(i));
                }
            }
        }
        List<List<Value>> results = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Update update = updates.get(i);
            List<Value> result =
                    new ArrayList<>(inputs.get(i).subList(0, schema.columns().size()));
            if (!result.equals(update.row().values)) {
                changed++;
                stamps.forEach(result::set);
                schema.autoIncrement()
                        .ifPresent(column -> report(result.get(schema.position(column.id())), false, update));
            }
            results.add(result);
        }
        return generated.filled(results);
    }

    private void report(Value id, boolean remembered, Update update) {
        if (remembered != insertId.remembered() ? remembered : update.number() >= lastNumber) {
            insertId = new InsertId(TableDefinition.counted(id), remembered);
            lastNumber = update.number();
        }
    }
}
