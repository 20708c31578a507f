package dev.varve.optimizer.snapshot;

import dev.varve.api.type.Collation;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * A database's tables and views, by name. No name is in both.
 *
 * @param collation of the new tables that name none
 * @param stores the tables of its materialized views
 */
public record Database(
        long id,
        String name,
        Collation collation,
        PSortedMap<String, Table> tables,
        PSortedMap<String, View> views,
        PSortedMap<String, Table> stores) {
    public static Database empty(long id, String name) {
        return new Database(id, name, Collation.BYTES, TreePMap.empty(), TreePMap.empty(), TreePMap.empty());
    }

    public boolean has(String tableOrView) {
        return tables.containsKey(tableOrView) || views.containsKey(tableOrView);
    }

    /** Every table that holds rowsets. */
    public List<Table> withStores() {
        return Stream.concat(tables.values().stream(), stores.values().stream()).toList();
    }

    /** In the order of its parts. */
    public List<Table> storesOf(Materialization view) {
        return IntStream.iterate(0, part -> part + 1)
                .mapToObj(part -> stores.get(view.storeName(part)))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    public Database with(Collation other) {
        return new Database(id, name, other, tables, views, stores);
    }

    public Database with(Table table) {
        return table.isStore()
                ? new Database(id, name, collation, tables, views, stores.plus(table.name(), table))
                : new Database(id, name, collation, tables.plus(table.name(), table), views, stores);
    }

    public Database with(View view) {
        return new Database(id, name, collation, tables, views.plus(view.name(), view), stores);
    }

    public Database without(String tableOrView) {
        return new Database(
                id, name, collation, tables.minus(tableOrView), views.minus(tableOrView), stores.minus(tableOrView));
    }

    public Database renamed(String newName) {
        Database renamed = empty(id, newName).with(collation);
        for (Table table : withStores()) {
            renamed = renamed.with(table.named(newName, table.name()));
        }
        for (View view : views.values()) {
            renamed = renamed.with(view.named(newName, view.name()));
        }
        return renamed;
    }
}
