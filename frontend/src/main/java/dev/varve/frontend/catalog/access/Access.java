package dev.varve.frontend.catalog.access;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.RoleStatement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one statement's account may do. It is made from the newest commit, never from a transaction's snapshot, so a
 * REVOKE or DROP USER holds from every connection's next statement on.
 *
 * @param user as errors name the connection
 */
public record Access(Accounts accounts, AccountName name, String user, RoleStatement.Selection roles) {
    /** An account that has been dropped has no privilege. */
    private Account account() {
        return accounts.acting(name, roles).orElseGet(() -> Account.of(name, new StoredPassword.Empty()));
    }

    public boolean has(Privilege privilege, Level level) {
        return account().has(privilege, level);
    }

    public boolean has(Privilege privilege) {
        return has(privilege, Level.SERVER);
    }

    public boolean allows(TableUse use) {
        return accounts.acting(
                        Objects.requireNonNullElse(use.definer(), name),
                        use.definer() == null ? roles : Accounts.DEFAULT_ROLES)
                .filter(account -> allows(account, use))
                .isPresent();
    }

    private static boolean allows(Account account, TableUse use) {
        Level table = new Level(use.database(), use.name());
        String column = use.column();
        return account.has(use.privilege(), column == null ? table : table.ofColumn(column))
                || (TableUse.ANY_COLUMN.equals(column)
                        && account.columnsOf(table).anyMatch(each -> account.has(use.privilege(), each)));
    }

    public Allowance allowance() {
        return accounts.allowanceOf(name);
    }

    public void require(Privilege privilege) {
        require(privilege, Level.SERVER);
    }

    public void require(Privilege privilege, Level level) {
        if (!has(privilege, level)) {
            throw denied(privilege, level);
        }
    }

    /** Whether it has any privilege on a database, or on something in it. */
    public boolean sees(String database) {
        return Names.isInformationSchema(database)
                || has(Privilege.SHOW_DATABASES)
                || seesAllOf(database)
                || account().grants().keySet().stream().anyMatch(level -> database.equals(level.database()));
    }

    /** Whether it has any privilege on the whole of a table or view. */
    public boolean sees(String database, String table) {
        return Names.isInformationSchema(database)
                || seesAllOf(database)
                || account().grantedAt(new Level(database, table)).stream()
                        .anyMatch(privilege -> privilege != Privilege.GRANT_OPTION);
    }

    /** The names of the columns that it sees, if it sees only some of them. */
    public Optional<Predicate<String>> someColumns(String database, String table) {
        Level level = new Level(database, table);
        Set<Level> columns =
                sees(database, table) ? Set.of() : account().columnsOf(level).collect(Collectors.toSet());
        return columns.isEmpty() ? Optional.empty() : Optional.of(name -> columns.contains(level.ofColumn(name)));
    }

    /** A table of which it sees only some columns has just those. It has no indexes, partitions or rows, since those tell of the others. */
    public Table visible(Table table) {
        return someColumns(table.database(), table.name())
                .map(seen -> reduced(table, seen))
                .orElse(table);
    }

    private static Table reduced(Table table, Predicate<String> seen) {
        TableSchema schema = table.schema();
        boolean keyed = schema.keyModel() != KeyModel.DUPLICATE
                && schema.columns(schema.keyColumns()).stream()
                        .map(Column::name)
                        .allMatch(seen);
        TableSchema part = new TableSchema(
                1,
                schema.columns().stream()
                        .filter(column -> seen.test(column.name()))
                        .toList(),
                keyed ? schema.keyModel() : KeyModel.DUPLICATE,
                keyed ? schema.keyColumns() : List.of(),
                null,
                List.of(),
                List.of(),
                List.of(),
                schema.compression());
        return new Table(
                table.id(),
                table.database(),
                table.name(),
                table.created(),
                TableDefinition.of(part, new Partitioning.None()),
                Partitions.EMPTY);
    }

    public void requireSightOfColumns(String database, String table) {
        if (someColumns(database, table).isEmpty()) {
            requireSight(database, table);
        }
    }

    public void requireSight(String database) {
        if (!sees(database)) {
            throw denied(Privilege.SELECT, new Level(database, null));
        }
    }

    public void requireSight(String database, String table) {
        if (!sees(database, table)) {
            throw denied(Privilege.SELECT, new Level(database, table));
        }
    }

    /** Whether it may read the query of a view. */
    public boolean seesDefinition(View view) {
        Level level = new Level(view.database(), view.name());
        return view.definer().equals(name) || (has(Privilege.SHOW_VIEW, level) && has(Privilege.SELECT, level));
    }

    /** Whether it may look at the privileges of another account. */
    public boolean sees(AccountName other) {
        return other.equals(name)
                || accounts.find(name)
                        .filter(own -> own.roles().containsKey(other))
                        .isPresent()
                || has(Privilege.CREATE_USER)
                || has(Privilege.SUPER);
    }

    /** The snapshot without what it does not see. All listings are made from this. */
    public CatalogSnapshot visible(CatalogSnapshot snapshot) {
        CatalogSnapshot seen = snapshot;
        for (Database database : has(Privilege.SELECT)
                ? List.<Database>of()
                : snapshot.databases().values()) {
            if (!sees(database.name())) {
                seen = seen.withoutDatabase(database.name());
            } else if (!seesAllOf(database.name())) {
                Database rest = database;
                for (String table : Stream.concat(
                                database.tables().keySet().stream(), database.views().keySet().stream())
                        .toList()) {
                    if (someColumns(database.name(), table).isPresent()) {
                        Table whole = database.tables().get(table);
                        rest = whole == null ? rest : rest.with(visible(whole));
                    } else if (!sees(database.name(), table)) {
                        rest = rest.without(table);
                    }
                }
                seen = seen.with(rest);
            }
        }
        return seen;
    }

    private boolean seesAllOf(String database) {
        return Privilege.allAt(Privilege.Depth.TABLE).stream()
                .anyMatch(privilege -> has(privilege, new Level(database, null)));
    }

    private VarveException denied(Privilege privilege, Level level) {
        String table = level.table();
        if (table != null && level.column() != null) {
            return privilege.deniedOnColumn(level.column(), table, user);
        }
        return table != null
                ? privilege.deniedOn(table, user)
                : level.database() != null
                        ? ErrorCode.DATABASE_ACCESS_DENIED.error(
                                "Access denied for user " + user + " to database '" + level.database() + "'")
                        : ErrorCode.PRIVILEGE_NEEDED.error("Access denied; you need (at least one of) the "
                                + privilege.sql() + " privilege(s) for this operation");
    }
}
