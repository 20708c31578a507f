package dev.varve.frontend.catalog.access;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.statement.Privilege;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one statement sees it: one state, the database that its names start from, and what its account may do. The state
 * is taken when it is first needed, so that a statement that uses no table begins no transaction.
 */
public final class CatalogView {
    private final Supplier<CatalogState> source;
    private final @Nullable String database;
    private final Access access;
    private final boolean lists;
    private final TemporaryTables temporary;
    private final boolean takesTemporary;
    private @Nullable CatalogState state;

    public CatalogView(
            Supplier<CatalogState> source, @Nullable String database, Access access, TemporaryTables temporary) {
        this(source, database, access, true, temporary, true);
    }

    private CatalogView(
            Supplier<CatalogState> source,
            @Nullable String database,
            Access access,
            boolean lists,
            TemporaryTables temporary,
            boolean takesTemporary) {
        this.temporary = temporary;
        this.takesTemporary = takesTemporary;
        this.source = source;
        this.database = database;
        this.access = access;
        this.lists = lists;
    }

    public CatalogState state() {
        if (state == null) {
            state = source.get();
        }
        return state;
    }

    public CatalogSnapshot snapshot() {
        return state().snapshot();
    }

    /** False if listings are wanted only for their columns. */
    public boolean lists() {
        return lists;
    }

    /** What the account may list. */
    public CatalogSnapshot visible() {
        return lists ? access.visible(snapshot()) : CatalogSnapshot.EMPTY;
    }

    /** The same names and account, on another state. */
    public CatalogView seeing(CatalogState other) {
        return new CatalogView(() -> other, database, access, lists, temporary, takesTemporary);
    }

    /** The same view, in which every listing is empty. */
    public CatalogView listingNothing() {
        return new CatalogView(this::state, database, access, false, temporary, takesTemporary);
    }

    /** The same view, for a statement that would mistake a temporary table for the one that it hides. */
    public CatalogView refusingTemporary() {
        return new CatalogView(this::state, database, access, lists, temporary, false);
    }

    public boolean isTemporary(TableName name) {
        return temporary.hiddenName(databaseOf(name), name.name()).isPresent();
    }

    public Access access() {
        return access;
    }

    /** A connection may do anything to its own temporary tables. */
    public void require(TableName table, Privilege... privileges) {
        if (isTemporary(table)) {
            if (!takesTemporary) {
                throw VarveException.notSupported("this statement on the temporary table '" + table.name() + "'");
            }
            return;
        }
        for (Privilege privilege : privileges) {
            access.require(privilege, new Level(databaseOf(table), table.name()));
        }
    }

    /** A database's name as given, or else the session's. */
    public String databaseOr(@Nullable String given) {
        String named = given != null ? given : database;
        if (named == null) {
            throw ErrorCode.NO_DATABASE_SELECTED.error("No database selected");
        }
        return named;
    }

    public String databaseOf(TableName name) {
        return databaseOr(name.database());
    }

    public Table table(TableName name) {
        return temporary.find(databaseOf(name), name.name(), snapshot()).orElseGet(() -> snapshot()
                .table(databaseOf(name), name.name()));
    }

    public Table writableTable(TableName name) {
        writable(databaseOf(name));
        return table(name);
    }

    public static String writable(String database) {
        if (Names.isInformationSchema(database)) {
            throw ErrorCode.DATABASE_ACCESS_DENIED.error(
                    "Access denied to database '" + database + "': it is read-only");
        }
        return database;
    }

    /** The account, as {@code name@host}. */
    public String account() {
        return access.name().user() + "@" + access.name().host();
    }
    /** For the partition history. */
    public PartitionEvent.Cause cause(String verb) {
        return new PartitionEvent.Cause(verb, account());
    }
}
