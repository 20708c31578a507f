package dev.varve.optimizer.snapshot;

import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A database's tables and views, by name. No name is in both. */
public record Database(long id, String name, PSortedMap<String, Table> tables, PSortedMap<String, View> views) {
    public static Database empty(long id, String name) {
        return new Database(id, name, TreePMap.empty(), TreePMap.empty());
    }

    public boolean has(String tableOrView) {
        return tables.containsKey(tableOrView) || views.containsKey(tableOrView);
    }

    public Database with(Table table) {
        return new Database(id, name, tables.plus(table.name(), table), views);
    }

    public Database with(View view) {
        return new Database(id, name, tables, views.plus(view.name(), view));
    }

    public Database without(String tableOrView) {
        return new Database(id, name, tables.minus(tableOrView), views.minus(tableOrView));
    }
}
