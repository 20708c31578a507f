package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statements that change accounts and their privileges. A null account is the connection's own. */
public sealed interface AccountStatement extends Ddl
        permits RoleStatement,
                AccountStatement.CreateUser,
                AccountStatement.AlterUser,
                AccountStatement.DropUser,
                AccountStatement.Grant,
                AccountStatement.Revoke,
                AccountStatement.RevokeEverything {
    /** A null password is left as it is. */
    record Credential(
            @Nullable AccountName account, @Nullable String password) {
        @Override
        public String toString() {
            return "Credential[" + account + "]";
        }
    }

    /** What follows ON. A null database, below {@link Privilege.Depth#SERVER}, is the one in use. */
    record Target(
            Privilege.Depth depth,
            @Nullable String database,
            @Nullable String table) {}

    record CreateUser(
            List<Credential> accounts, boolean ifNotExists, List<AccountName> defaultRoles, Map<Limit, Long> limits)
            implements AccountStatement {}

    /**
     * ALTER USER, ALTER ROLE, SET PASSWORD and SET PROPERTY.
     *
     * @param limits those that change; zero lifts one
     * @param dialect null if it stays
     */
    record AlterUser(
            List<Credential> accounts,
            boolean ifExists,
            Map<Limit, Long> limits,
            @Nullable DialectChoice dialect) implements AccountStatement {}

    /** The {@code sql_dialect} with which an account's connections start; null for the server's. */
    record DialectChoice(@Nullable SqlDialect dialect) {}

    /** Some privileges on the whole of a target, and some on columns of its table. */
    record Privileges(Set<Privilege> whole, List<OnColumn> columns) {}

    record OnColumn(Privilege privilege, String column) {}

    record DropUser(List<AccountName> accounts, boolean ifExists) implements AccountStatement {}

    record Grant(Privileges privileges, Target target, List<AccountName> accounts) implements AccountStatement {}

    record Revoke(Privileges privileges, Target target, List<AccountName> accounts) implements AccountStatement {}

    /** REVOKE ALL PRIVILEGES, GRANT OPTION. */
    record RevokeEverything(List<AccountName> accounts) implements AccountStatement {}
}
