package dev.varve.frontend.write.rows;

import static java.util.Objects.requireNonNull;

import dev.varve.api.VarveException;
import dev.varve.api.table.KeyModel;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.SmallInsert;
import dev.varve.frontend.write.constraint.Rows;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.UpdatePlan;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Insert;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one REPLACE, INSERT IGNORE or INSERT with ON DUPLICATE KEY UPDATE, or a LOAD DATA that does the same, with the effect and the counts of MySQL's row by row.
 *
 * <p>Rows are taken in batches. A batch looks up the stored rows that share a key with it, is played against them in memory, and is
 * written as an UPDATE is. The next batch sees that work, and all of it is one commit, which fails if another statement has
 * changed what was looked up.
 */
public final class UpsertWriter {

    private static final int BATCH_ROWS = 100_000;
    private static final int BATCH_BYTES = 16 << 20;

    private final Insert.OnRepeat onRepeat;
    private final Table table;
    private final RowWriters writers;
    private final WriteContext context;
    private final Function<Table, TableLocks.Hold> holds;
    private final AutoNumbers numbers;
    private final KeyMoves moves;
    private final int width;
    private final List<Pending> work = new ArrayList<>();
    /** Each row has its borrowed values after its columns. */
    private final List<List<Value>> batch = new ArrayList<>();

    private long batchBytes;

    /** The statement's state with the first {@link #seen} items of its work. */
    private CatalogState state;

    private int seen;
    private @Nullable RepeatUpdates updates;
    private long records;
    private long inserted;
    private long deleted;

    /** Each of the {@code holds} keeps compaction from a table. */
    UpsertWriter(
            Insert.OnRepeat onRepeat,
            Table table,
            RowWriters writers,
            WriteContext context,
            Function<Table, TableLocks.Hold> holds) {
        this.onRepeat = onRepeat;
        this.table = table;
        this.writers = writers;
        this.context = context;
        this.holds = holds;
        numbers = new AutoNumbers(writers.catalog, table, context);
        moves = new KeyMoves(table, context, writers.allocator);
        width = table.schema().columns().size();
        state = context.view().state();
    }

    public Outcome write(Insert insert) {
        List<Pending> written = write(() -> read(insert));
        return new Outcome(done(insert.source() instanceof Insert.Rows), written);
    }

    /** For rows that a source gives whole and checked. {@link #counts} then says what became of them. */
    public List<Pending> writeAll(Consumer<Consumer<List<Value>>> source) {
        return write(() -> source.accept(row -> take(row, List.of())));
    }

    /** How many rows were added, how many stored ones those deleted, and how many were skipped. */
    public record Counts(long inserted, long deleted, long skipped) {}

    public Counts counts() {
        return new Counts(inserted, deleted, records - inserted);
    }

    private List<Pending> write(Runnable reading) {
        try {
            reading.run();
            endBatch();
        } catch (RuntimeException | Error failure) {
            work.forEach(writers.loads::discard);
            throw failure;
        }
        return new Cascades(writers, context, holds).follow(work, moves);
    }

    private void read(Insert insert) {
        InsertRows rows = new InsertRows(insert, table, context, writers.planner);
        UpdatePlan plan = onRepeat instanceof Insert.Update
                ? writers.planner.planUpdate(insert, table, rows.given(), context.planning())
                : null;
        if (insert.source() instanceof Insert.Rows values) {
            prepare(plan, List.of());
            rows.forEach(values, row -> take(row, List.of()));
            return;
        }
        QueryPlan source = context.queries()
                .plan(
                        plan == null ? ((Insert.FromQuery) insert.source()).query() : requireNonNull(plan.source()),
                        OptionalLong.empty());
        int borrowed = plan == null ? 0 : plan.borrowed();
        prepare(
                plan,
                source.columns().stream()
                        .skip(source.columns().size() - borrowed)
                        .map(ResultColumn::type)
                        .toList());
        rows.forEach(source, borrowed, this::take);
    }

    private void prepare(@Nullable UpdatePlan plan, List<DataType> borrowed) {
        updates = plan == null
                ? null
                : new RepeatUpdates(table.schema(), plan.steps().apply(borrowed), context);
    }

    private void take(List<Value> row, List<Value> borrowed) {
        if (batch.size() == BATCH_ROWS || batchBytes >= BATCH_BYTES) {
            endBatch();
        }
        List<Value> both = new ArrayList<>(row);
        both.addAll(borrowed);
        numbers.clearAsking(both);
        batch.add(both);
        batchBytes += SmallInsert.bytes(both);
    }

    private void endBatch() {
        if (!batch.isEmpty()) {
            numbers.expect(batch.size());
            writeBatch(new GeneratedValues(table.schema(), context.queries()).filled(batch));
        }
        batch.clear();
        batchBytes = 0;
    }

    private void writeBatch(List<List<Value>> all) {
        if (seen < work.size()) {
            state = writers.commits.preview(state, work.subList(seen, work.size()), false);
            seen = work.size();
        }
        WriteContext now = context.seeing(state);

        Table current = state.snapshot().namedAs(table);
        List<List<Value>> given = onRepeat instanceof Insert.Skip ? acceptable(all, current) : all;
        KeyedRows rows = new KeyedRows(table, now.queries());
        ChangePlan lookup = writers.planner
                .planLookup(current, rows.keysIn(given), now.planning())
                .complete(now.planning()::evaluate);
        Map<String, List<Value>> stored = new LinkedHashMap<>();
        now.queries()
                .forEachRow(lookup.rows(), row -> stored.put(ValueText.of(row.get(0)), row.subList(1, row.size())));

        rows.expect(Stream.concat(given.stream(), stored.values().stream()).toList());
        stored.forEach(rows::add);
        given.forEach(row -> play(row, rows));
        Optional.ofNullable(updates).ifPresent(RepeatUpdates::finish);
        RowChanges changes = new RowChanges(writers, now, current, lookup.reach(), lookup::scanned);
        work.addAll(changes.write(holds.apply(table), () -> rows.all().forEach(row -> write(row, changes))));
    }

    /** IGNORE skips a row that a CHECK or a foreign key would refuse, with a warning. */
    private List<List<Value>> acceptable(List<List<Value>> rows, Table current) {
        Map<Integer, VarveException> refusals = writers.commits
                .breaches(state)
                .refusals(
                        new Rows.Given(current, rows),
                        context.options().checksForeignKeys()
                                ? Relationship.from(state.snapshot(), current)
                                : List.of());
        refusals.values().forEach(context.queries().warnings()::warn);
        records += refusals.size();
        return IntStream.range(0, rows.size())
                .filter(i -> !refusals.containsKey(i))
                .mapToObj(rows::get)
                .toList();
    }

    private void play(List<Value> given, KeyedRows rows) {
        context.cancellation().check();
        records++;
        List<Value> values = given.subList(0, width);
        KeyedRows.Match match = rows.find(values).orElse(null);
        if (match == null) {
            numbers.fill(values);
            rows.add(null, values);
            inserted++;
        } else if (updates != null) {
            updates.apply(rows, match.row(), given, records);
        } else if (onRepeat instanceof Insert.Skip) {
            context.queries().warnings().warn(rows.repeated(values, match.key()));
        } else {
            replace(match, values, rows);
        }
    }

    /**
     * The row with the same primary key is updated and the others are deleted, which matters to foreign keys. MySQL does not count a
     * row that it finds by the last key and leaves as it was.
     */
    private void replace(KeyedRows.Match first, List<Value> values, KeyedRows rows) {
        numbers.fill(values);
        KeyedRows.Row updated = null;
        for (Optional<KeyedRows.Match> match = Optional.of(first); match.isPresent(); match = rows.find(values)) {
            deleted += match.get().lastKey() && match.get().row().values.equals(values) ? 0 : 1;
            rows.remove(match.get().row());
            match.get().row().successor = values;
            if (table.schema().keyModel() == KeyModel.DUPLICATE
                    ? updated == null
                    : match.get().key().primary()) {
                updated = match.get().row();
            }
        }
        if (updated == null) {
            rows.add(null, values);
        } else {
            rows.set(updated, values);
        }
        inserted++;
    }

    private void write(KeyedRows.Row row, RowChanges changes) {
        String addresses = row.addresses;
        if (addresses != null && !row.removed && row.values.equals(row.original)) {
            return;
        }
        if (addresses != null && row.removed) {
            moves.displaced(row.original, row.successor);
        } else if (addresses != null) {
            moves.updated(row.original, row.values);
        }
        if (addresses == null) {
            if (!row.removed) {
                changes.add(row.values);
            }
        } else if (row.removed) {
            changes.remove(addresses);
        } else {
            changes.replace(addresses, row.original, row.values);
        }
    }

    private Result.Done done(boolean literal) {
        long changed = updates == null ? 0 : updates.changed();
        long skipped = updates == null ? records - inserted : 0;
        InsertId id = numbers.insertId();
        if (updates != null && !id.remembered() && (updates.insertId().remembered() || (inserted == 0 && literal))) {
            id = updates.insertId();
        }
        return new Result.Done(
                inserted + deleted + 2 * changed,
                records - skipped + deleted + changed,
                records == 1 && literal
                        ? ""
                        : "Records: " + records + "  Duplicates: " + (deleted + changed + skipped) + "  Warnings: "
                                + skipped,
                id);
    }
}
