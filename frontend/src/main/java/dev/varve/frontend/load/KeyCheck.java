package dev.varve.frontend.load;

import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.cluster.Futures;
import dev.varve.frontend.config.Settings;
import dev.varve.frontend.constraint.Breaches;
import dev.varve.frontend.constraint.ConstraintCheck;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The checks that depend on rows already stored: that MySQL's kinds of key, PRIMARY and UNIQUE, do not repeat, that the sums of an
 * AGGREGATE table still fit their columns, that a strict partial update brings no new key, and the {@link ConstraintCheck constraints}.
 *
 * <p>They read files, which a commit may not do. So they are done first, on a trial settlement, and
 * the commit then only confirms that the same partitions are at the same versions. Compaction changes no version.
 */
final class KeyCheck {
    /** The rows in which one key must not repeat. That key is the schema's. */
    private record Rowsets(String keyName, TableSchema schema, List<Rowset> stored, List<Rowset> added) {}

    private final List<Rowsets> keys = new ArrayList<>();
    private final List<StoredKeyCheck> updates = new ArrayList<>();
    private final Map<Long, Long> versions = new HashMap<>();
    private final List<SumCheck> sums = new ArrayList<>();
    private ConstraintCheck constraints =
            new ConstraintCheck(CatalogSnapshot.EMPTY, CatalogState.empty("UTC"), 0, Set.of());
    private long firstNewId;

    /** Settles the work in the editor, noting what it meets. Returns the ids of the partitions that changed, by table. */
    Map<Table, Set<Long>> settle(
            CatalogEditor editor, List<? extends Pending> work, Settings settings, RunningLabels labels) {
        firstNewId = editor.state().nextId();
        CatalogSnapshot start = editor.snapshot();
        List<ConstraintCheck.Proof> proofs = new ArrayList<>();
        Map<Long, Table> tables = new HashMap<>();
        IdentityHashMap<Table, Set<Long>> touched = new IdentityHashMap<>();
        Set<String> addedIds = new HashSet<>();
        for (Pending pending : work) {
            Table table = tables.computeIfAbsent(pending.table().id(), id -> pending.table());
            Set<Long> partitions = touched.computeIfAbsent(table, key -> new HashSet<>());
            if (pending instanceof WrittenLoad load) {
                Optional.ofNullable(load.request().label()).ifPresent(label -> labels.commit(label, editor));
                Set<Long> homes = new Settlement(editor, load, settings).apply();
                partitions.addAll(homes);
                if (load.request().storedKeysOnly()) {
                    noteUpdate(editor.current(table), homes, load);
                }
                load.pieces().forEach(piece -> piece.rowsets().forEach(rowset -> addedIds.add(rowset.id())));
            } else if (pending instanceof Removal removal) {
                partitions.addAll(removal.apply(editor));
                // What is left of uncommitted rows is still unchecked.
                removal.rewrites().stream()
                        .filter(rewrite -> addedIds.contains(rewrite.rowsetId()))
                        .forEach(rewrite -> rewrite.rest().forEach(rowset -> addedIds.add(rowset.id())));
            } else if (pending instanceof Pending.Prepared prepared) {
                partitions.addAll(PreparedLoads.complete(editor, table, prepared.load(), settings));
                prepared.load().pieces().forEach(piece -> piece.rowsets().forEach(rowset -> addedIds.add(rowset.id())));
            } else if (pending instanceof Pending.Rearrangement rearrangement) {
                Partitions before = editor.current(table).partitions();
                rearrangement.change().accept(editor);
                for (Partition partition : editor.current(table).partitions().unordered()) {
                    if (before.find(partition.id())
                            .filter(old -> !old.temporary())
                            .isEmpty()) {
                        partitions.add(partition.id());
                        versions.put(partition.id(), partition.version());
                        partition.rowsets().forEach(rowset -> addedIds.add(rowset.id()));
                    }
                }
            } else if (pending instanceof Pending.Declaration declaration) {
                proofs.addAll(declaration.change().apply(editor));
            } else if (pending instanceof Pending.Step step) {
                step.change().accept(editor);
            }
        }
        Effects effects = new Effects(work);
        constraints = new ConstraintCheck(start, editor.state(), firstNewId, effects.unchecked());
        proofs.forEach(constraints::note);
        touched.forEach((table, ids) -> {
            if (!ids.isEmpty() || effects.mayLose(table)) {
                Table now = editor.current(table);
                note(new ConstraintCheck.Change(
                        now,
                        ids.stream().map(now.partitions()::get).toList(),
                        addedIds,
                        effects.changed(table),
                        effects.mayLose(table)));
            }
        });
        return touched;
    }

    private void note(ConstraintCheck.Change change) {
        Table table = change.table();
        constraints.note(change);
        if (SumCheck.appliesTo(table.schema())) {
            change.touched().forEach(partition -> noteSums(table, partition.id()));
        } else if (!table.schema().keyModel().merges()) {
            // A table's temporary partitions may hold the same keys as its ordinary ones.
            for (List<Partition> partitions : change.touched().stream()
                    .collect(Collectors.groupingBy(Partition::temporary))
                    .values()) {
                table.definition().uniqueKeys().stream()
                        .filter(key -> !ConstraintCheck.covers(table, key)
                                && key.columns().stream().anyMatch(change.changed()))
                        .forEach(key -> note(table, key, partitions, change.added()));
            }
        }
    }

    /** Whether the work's check rests on the table's stored rows, so that its writers should take turns. */
    static boolean appliesTo(Pending work) {
        TableDefinition definition = work.table().definition();
        TableSchema schema = definition.schema();
        return schema.keyModel().merges()
                ? SumCheck.appliesTo(schema)
                        || needsStoredKeys(work)
                        || !definition.constraints().isEmpty()
                : !definition.uniqueKeys().isEmpty()
                        || !definition.foreignKeys().isEmpty();
    }

    static boolean needsStoredKeys(Pending work) {
        return work instanceof WrittenLoad load && load.request().storedKeysOnly();
    }

    private void noteUpdate(Table table, Set<Long> partitionIds, WrittenLoad load) {
        List<Partition> partitions =
                partitionIds.stream().map(table.partitions()::get).toList();
        updates.add(new StoredKeyCheck(table, partitions, load));
        partitions.stream()
                .filter(partition -> partition.id() < firstNewId)
                .forEach(partition -> versions.put(partition.id(), partition.version()));
    }

    private void noteSums(Table table, long partitionId) {
        Partition partition = table.partitions().get(partitionId);
        SumCheck check = new SumCheck(table, partition);
        if (!check.columnsAtRisk().isEmpty()) {
            sums.add(check);
            // A partition that the trial made has no lasting id, and holds only these loads' rows.
            if (partitionId < firstNewId) {
                versions.put(partitionId, partition.version());
            }
        }
    }

    /** Equal keys are in one partition if they include its columns, and otherwise may be in any. */
    private void note(Table table, TableDefinition.UniqueKey key, List<Partition> touched, Set<String> addedIds) {
        TableSchema schema = table.schema().withKey(KeyModel.DUPLICATE, key.columns());
        boolean local = schema.exactKeyColumns().containsAll(schema.partitionColumns());
        Rowsets rowsets =
                new Rowsets(key.name(), key.primary() ? table.schema() : schema, new ArrayList<>(), new ArrayList<>());
        for (Partition partition : local
                ? touched
                : table.partitions().ofKind(touched.get(0).temporary()).unordered()) {
            for (Rowset rowset : partition.rowsets()) {
                if (addedIds.contains(rowset.id())) {
                    rowsets.added().add(rowset);
                } else {
                    rowsets.stored().add(rowset);
                    versions.put(partition.id(), partition.version());
                }
            }
        }
        // The writer of a rowset has checked its primary key.
        if (!rowsets.added().isEmpty()
                && !(key.primary() && rowsets.stored().size() + rowsets.added().size() == 1)) {
            keys.add(rowsets);
        }
    }

    /** Fails if a key repeats or is missing, a sum overflows, or a row breaks a constraint. The state that the editor began with must be pinned. */
    void run(Cluster cluster, Supplier<Breaches> breaches) {
        sums.forEach(check -> check.run(cluster.any()));
        updates.forEach(check -> check.run(cluster.any()));
        for (Rowsets rowsets : keys) {
            Futures.get(cluster.any().repeatedKey(rowsets.schema(), rowsets.stored(), rowsets.added()))
                    .ifPresent(key -> {
                        throw rowsets.schema().repeated(key, rowsets.keyName());
                    });
        }
        if (!constraints.isEmpty()) {
            constraints.run(breaches.get());
        }
    }

    /** Whether this trial, having run, shows all that a real commit needs. */
    boolean vouchesFor(KeyCheck real) {
        return versions.equals(real.versions)
                && keys.size() == real.keys.size()
                && constraints.vouchesFor(real.constraints);
    }

    /** As {@link #vouchesFor}, for the first half of a two-phase load. Its keys are checked again at its commit. */
    boolean vouchesForConstraintsOf(KeyCheck real) {
        return constraints.vouchesFor(real.constraints);
    }

    /** The ids of the tables in which it looks for parents. */
    List<Long> parents() {
        return constraints.parents();
    }
}
