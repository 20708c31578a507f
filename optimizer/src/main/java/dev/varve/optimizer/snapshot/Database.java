package dev.varve.optimizer.snapshot;

import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A database's tables, by name. */
public record Database(long id, String name, PSortedMap<String, Table> tables) {
    public static Database empty(long id, String name) {
        return new Database(id, name, TreePMap.empty());
    }

    public Database with(Table table) {
        return new Database(id, name, tables.plus(table.name(), table));
    }

    public Database without(String table) {
        return new Database(id, name, tables.minus(table));
    }
}
