package dev.varve.frontend.job.backup;

import dev.varve.api.table.Rowset;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.Stores;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A rowset that a catalog holds, with its owner as a message names it. */
public record Holding(Rowset rowset, String owner) {
    /** All of them: live, in the recycle bin, or prepared. */
    public static List<Holding> of(CatalogState state) {
        Map<Long, String> tables = new HashMap<>();
        Map<Long, String> owners = new HashMap<>();
        state.snapshot().tables().forEach(table -> name(table, "", tables, owners));
        for (View view : state.snapshot().materializedViews()) {
            Stores.of(view, state.snapshot()).forEach(store -> store.partitions()
                    .unordered()
                    .forEach(bundle -> owners.put(
                            bundle.id(), "materialized view '" + view.database() + "." + view.name() + "'")));
        }
        for (Dropped dropped : state.bin().descendingMap().values()) {
            dropped.tables().forEach(table -> name(table, "dropped ", tables, owners));
            if (dropped instanceof Dropped.OfPartition gone) {
                owners.put(
                        gone.partition().id(),
                        "dropped partition '" + gone.partition().name() + "' of " + table(tables, gone.tableId()));
            }
        }
        for (Ledger.Prepared load : state.ledger().prepared().values()) {
            for (Partition piece : load.pieces()) {
                owners.put(
                        piece.id(),
                        "prepared load '" + load.label().name() + "' into " + table(tables, load.tableId()));
            }
        }
        return state.partitions()
                .flatMap(partition -> partition.rowsets().stream()
                        .map(rowset -> new Holding(
                                rowset, owners.getOrDefault(partition.id(), "partition " + partition.id()))))
                .toList();
    }

    private static void name(Table table, String prefix, Map<Long, String> tables, Map<Long, String> owners) {
        String name = prefix + "table '" + table.database() + "." + table.name() + "'";
        tables.put(table.id(), name);
        for (Partition partition : table.partitions().stored()) {
            owners.put(
                    partition.id(),
                    (partition.temporary() ? "temporary " : "") + "partition '" + partition.name() + "' of " + name);
        }
    }

    private static String table(Map<Long, String> tables, long id) {
        return tables.getOrDefault(id, "table " + id);
    }

    /** The subject of a sentence, without its article. */
    public String describe() {
        return (rowset.data() instanceof Rowset.Parquet file ? "file " + file.path() : "inline rowset " + rowset.id())
                + " of " + owner;
    }

    /** One holder of each file, by its path. Clones and restored tables share files. */
    public static Map<String, Holding> byFile(CatalogState state) {
        Map<String, Holding> files = new LinkedHashMap<>();
        for (Holding held : of(state)) {
            if (held.rowset().data() instanceof Rowset.Parquet file) {
                files.putIfAbsent(file.path(), held);
            }
        }
        return files;
    }
}
