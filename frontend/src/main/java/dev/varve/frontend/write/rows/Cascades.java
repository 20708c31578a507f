package dev.varve.frontend.write.rows;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.constraint.ConstraintText;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Carries a statement's deletes and updates on to the rows that refer to them, by the actions of their foreign keys.
 *
 * <p>Each step is written as an UPDATE or DELETE is, and sees the steps before it. It looks up all its rows in one state, so
 * {@code SET id = id + 1} moves no child twice. The keys that refuse are judged last, when the other steps have taken their rows
 * away. As in MySQL, an update does not cascade into a table that it has already changed.
 */
public final class Cascades {
    private static final int MOST_LEVELS = 100;

    /** {@code updated} has the ids of the tables that were updated on the way here. */
    private record Step(KeyMoves.Moves moves, int level, Set<Long> updated) {}

    private interface Child {
        /** {@code key} is what the row referred to, and what that has become. */
        void found(String addresses, List<Value> row, List<Value> key);
    }

    private final RowWriters writers;
    private final WriteContext context;
    private final Function<Table, TableLocks.Hold> holds;
    private final List<Pending> work = new ArrayList<>();
    private final Deque<Step> steps = new ArrayDeque<>();

    /** The statement's own rowsets. A row that REPLACE has just written is no child of the one that it replaced. */
    private final Set<String> written = new HashSet<>();

    private CatalogState state;
    private int seen;

    /** Each of the {@code holds} keeps compaction from a table. */
    Cascades(RowWriters writers, WriteContext context, Function<Table, TableLocks.Hold> holds) {
        this.writers = writers;
        this.context = context;
        this.holds = holds;
        state = context.view().state();
    }

    /** The tables that a delete or an update in one may change, or must find no row in. */
    public static Set<Long> reach(CatalogSnapshot snapshot, Table table) {
        Set<Long> reached = new HashSet<>();
        Set<Long> followed = new HashSet<>(Set.of(table.id()));
        Deque<Table> parents = new ArrayDeque<>(List.of(table));
        while (!parents.isEmpty()) {
            for (Relationship relationship : Relationship.to(snapshot, parents.remove())) {
                Table child = relationship.child();
                reached.add(child.id());
                if ((relationship.key().onDelete().changesRows()
                                || relationship.key().onUpdate().changesRows())
                        && followed.add(child.id())) {
                    parents.add(child);
                }
            }
        }
        return reached;
    }

    /** Takes over a statement's work, and returns it with all that follows from it. */
    List<Pending> follow(List<Pending> own, KeyMoves moves) {
        work.addAll(own);
        for (Pending pending : own) {
            if (pending instanceof WrittenLoad load) {
                load.pieces().forEach(piece -> piece.rowsets().forEach(rowset -> written.add(rowset.id())));
            }
        }
        try {
            queue(moves, 1, Set.of());
            List<KeyMoves.Moves> refusing = new ArrayList<>();
            for (Step step = steps.poll(); step != null; step = steps.poll()) {
                if (step.moves().action().changesRows()
                        && !step.updated()
                                .contains(step.moves().relationship.child().id())) {
                    act(step);
                } else {
                    refusing.add(step.moves());
                }
            }
            refusing.forEach(this::refuseIfReferenced);
            return work;
        } catch (RuntimeException | Error failure) {
            work.forEach(writers.loads::discard);
            throw failure;
        }
    }

    private void queue(KeyMoves moves, int level, Set<Long> updated) {
        for (KeyMoves.Moves each : moves.all()) {
            Set<Long> path = new HashSet<>(updated);
            if (!each.deletes) {
                path.add(each.relationship.parent().orElseThrow().id());
            }
            steps.add(new Step(each, level, path));
        }
    }

    private void refuseIfReferenced(KeyMoves.Moves moves) {
        WriteContext now = now();
        Table child = childOf(moves, now);
        moves.forEachBatch(
                keys -> forEachChild(moves, keys, lookup(moves, keys, child, now), now, (addresses, row, key) -> {
                    throw ConstraintText.stillReferenced(moves.relationship, "");
                }));
    }

    private void act(Step step) {
        KeyMoves.Moves moves = step.moves();
        WriteContext now = now();
        Table child = childOf(moves, now);
        KeyMoves further = new KeyMoves(child, now, writers.allocator);
        List<Function<Table, Set<String>>> reads = new ArrayList<>();
        Map<Long, Partition> scanned = new HashMap<>();
        RowChanges changes = new RowChanges(
                writers,
                now,
                child,
                version -> reads.stream()
                        .flatMap(read -> read.apply(version).stream())
                        .collect(Collectors.toSet()),
                scanned::values);
        work.addAll(changes.write(
                holds.apply(child),
                () -> moves.forEachBatch(keys -> {
                    ChangePlan lookup = lookup(moves, keys, child, now);
                    reads.add(lookup.reach());
                    lookup.scanned().forEach(partition -> scanned.put(partition.id(), partition));
                    forEachChild(moves, keys, lookup, now, (addresses, row, key) -> {
                        if (step.level() > MOST_LEVELS) {
                            throw ErrorCode.CASCADE_TOO_DEEP.error(
                                    "Foreign key cascade delete/update exceeds max depth of " + MOST_LEVELS + ".");
                        } else if (moves.deletes && moves.action() == Constraint.Action.CASCADE) {
                            changes.delete(addresses, row);
                            further.deleted(row);
                        } else {
                            List<Value> next = moved(moves, child.schema(), row, key);
                            changes.replace(addresses, row, next);
                            further.updated(row, next);
                        }
                    });
                })));
        queue(further, step.level() + 1, step.updated());
    }

    private static List<Value> moved(KeyMoves.Moves moves, TableSchema schema, List<Value> row, List<Value> key) {
        List<Column> columns = moves.childColumns;
        List<Value> next = new ArrayList<>(row);
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            boolean cascades = moves.action() == Constraint.Action.CASCADE;
            if (schema.keyModel().merges() && schema.keyColumns().contains(column.id())) {
                throw ConstraintText.stillReferenced(
                        moves.relationship, "the key of a " + schema.keyModel() + " KEY table cannot be updated");
            }
            try {
                next.set(
                        schema.position(column.id()),
                        column.assignment(ZoneOffset.UTC)
                                .convert(cascades ? key.get(columns.size() + i) : Value.NULL, 1));
            } catch (VarveException unfit) {
                throw ConstraintText.stillReferenced(
                        moves.relationship, "the new value does not fit column '" + column.name() + "'");
            }
        }
        return next;
    }

    private ChangePlan lookup(KeyMoves.Moves moves, List<List<Value>> keys, Table child, WriteContext now) {
        return writers.planner
                .planLookup(
                        child,
                        Map.of(
                                keyOf(moves),
                                keys.stream().map(move -> sought(moves, move)).toList()),
                        now.planning())
                .complete(now.planning()::evaluate);
    }

    /** The old values of a move, in the child's types. NULL, which finds nothing, stands for one that those cannot hold. */
    private static List<Value> sought(KeyMoves.Moves moves, List<Value> move) {
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < moves.childColumns.size(); i++) {
            Column column = moves.childColumns.get(i);
            try {
                values.add(
                        column.type().kind().isText() && move.get(i) instanceof Value.Text
                                ? move.get(i)
                                : column.assignment(ZoneOffset.UTC).convert(move.get(i), 1));
            } catch (VarveException unfit) {
                values.add(Value.NULL);
            }
        }
        return values;
    }

    private void forEachChild(
            KeyMoves.Moves moves, List<List<Value>> keys, ChangePlan lookup, WriteContext now, Child action) {
        TableSchema schema = lookup.table().schema();
        List<Integer> positions = moves.childColumns.stream()
                .map(column -> schema.position(column.id()))
                .toList();
        KeyForms forms = new KeyForms(schema, keyOf(moves), now.queries());
        Map<List<Value>, List<Value>> byForm = new HashMap<>();
        if (!moves.deletes) {
            forms.expect(keys.stream().map(move -> sought(moves, move)).toList());
            keys.forEach(move -> byForm.put(forms.of(sought(moves, move)), move));
        }
        AddressSet met = new AddressSet();
        now.queries().forEachRow(lookup.rows(), found -> {
            String addresses = ValueText.of(found.get(0));
            List<Value> row = found.subList(1, found.size());
            if (met.add(addresses)
                    && !(moves.deletes && AddressSet.rowsets(addresses).anyMatch(written::contains))) {
                action.found(
                        addresses,
                        row,
                        moves.deletes
                                ? List.of()
                                : requireNonNull(byForm.get(forms.of(
                                        positions.stream().map(row::get).toList()))));
            }
        });
    }

    private static TableDefinition.UniqueKey keyOf(KeyMoves.Moves moves) {
        return new TableDefinition.UniqueKey(
                moves.relationship.key().name(),
                moves.childColumns.stream().map(Column::id).toList(),
                false);
    }

    private static Table childOf(KeyMoves.Moves moves, WriteContext now) {
        Table handle = moves.relationship.child();
        return now.view().snapshot().namedAs(handle);
    }

    /** The statement, with all its work so far in view. */
    private WriteContext now() {
        if (seen < work.size()) {
            state = writers.commits.preview(state, work.subList(seen, work.size()), false);
            seen = work.size();
        }
        return context.seeing(state);
    }
}
