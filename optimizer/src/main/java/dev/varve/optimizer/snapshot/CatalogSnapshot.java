package dev.varve.optimizer.snapshot;

import dev.varve.api.ErrorCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Every database as of one commit. Names of databases and tables are case-sensitive, as in MySQL on Linux.
 *
 * @param commit the number of the last commit included
 */
public record CatalogSnapshot(long commit, PSortedMap<String, Database> databases) {
    public static final CatalogSnapshot EMPTY = new CatalogSnapshot(0, TreePMap.empty());

    public Database database(String name) {
        Database database = databases.get(name);
        if (database == null) {
            throw ErrorCode.UNKNOWN_DATABASE.error("Unknown database '" + name + "'");
        }
        return database;
    }

    public Optional<Table> findTable(String database, String name) {
        return Optional.ofNullable(databases.get(database))
                .map(found -> found.tables().get(name));
    }

    public Optional<Table> findWithStores(String database, String name) {
        return findTable(database, name).or(() -> Optional.ofNullable(databases.get(database))
                .map(found -> found.stores().get(name)));
    }

    /** Every table that holds rowsets. */
    public Stream<Table> withStores() {
        return Stream.concat(
                tables(), databases.values().stream().flatMap(database -> database.stores().values().stream()));
    }

    /** Those that store something. */
    public List<View> materializedViews() {
        List<View> found = new ArrayList<>();
        for (Database database : databases.values()) {
            if (!database.stores().isEmpty()) {
                database.views().values().stream()
                        .filter(view -> view.isMaterialized()
                                && database.stores()
                                        .containsKey(view.materialized().storeName(0)))
                        .forEach(found::add);
            }
        }
        return found;
    }

    public Optional<View> findView(String database, String name) {
        return Optional.ofNullable(databases.get(database))
                .map(found -> found.views().get(name));
    }

    /** A table by its id, which outlasts a rename. It is looked for first under its last known name. */
    public Optional<Table> follow(long id, String database, String name) {
        return findWithStores(database, name).filter(table -> table.id() == id).or(() -> findTable(id));
    }

    /** As {@link #follow}, or else the table that has taken its place in a rewrite. */
    public Optional<Table> heirOf(Table handle) {
        return heirOf(handle.id(), handle.database(), handle.name());
    }

    public Optional<Table> heirOf(long id, String database, String name) {
        return follow(id, database, name).or(() -> tables().filter(
                        table -> table.definition().lineage().formerIds().contains(id))
                .max(Comparator.comparingLong(Table::id)));
    }

    public Optional<Database> findDatabase(long id) {
        return databases.values().stream()
                .filter(database -> database.id() == id)
                .findFirst();
    }

    public Optional<Table> findTable(long id) {
        return withStores().filter(table -> table.id() == id).findFirst();
    }

    public Table table(String database, String name) {
        return findTable(database, name)
                .orElseThrow(() -> findView(database, name).isPresent()
                        ? ErrorCode.WRONG_OBJECT.error("'" + database + "." + name + "' is not BASE TABLE")
                        : ErrorCode.UNKNOWN_TABLE.error("Table '" + database + "." + name + "' doesn't exist"));
    }

    public Stream<Table> tables() {
        return databases.values().stream().flatMap(database -> database.tables().values().stream());
    }

    public CatalogSnapshot with(Database database) {
        return new CatalogSnapshot(commit, databases.plus(database.name(), database));
    }

    /** Adds a table, or replaces the one with its name. */
    public CatalogSnapshot with(Table table) {
        return with(database(table.database()).with(table));
    }

    public CatalogSnapshot withoutDatabase(String name) {
        return new CatalogSnapshot(commit, databases.minus(name));
    }

    public CatalogSnapshot at(long number) {
        return new CatalogSnapshot(number, databases);
    }

    /** The table with a handle's name, which may be a hidden one. */
    public Table namedAs(Table handle) {
        return findWithStores(handle.database(), handle.name())
                .orElseGet(() -> table(handle.database(), handle.name()));
    }
}
