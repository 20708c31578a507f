package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statements that change accounts and their privileges. A null account is the connection's own. */
public sealed interface AccountStatement extends Ddl
        permits RoleStatement,
                AccountStatement.CreateUser,
                AccountStatement.SetPassword,
                AccountStatement.SetDialect,
                AccountStatement.DropUser,
                AccountStatement.Grant,
                AccountStatement.Revoke,
                AccountStatement.RevokeEverything {
    record Credential(@Nullable AccountName account, String password) {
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

    record CreateUser(List<Credential> accounts, boolean ifNotExists, List<AccountName> defaultRoles)
            implements AccountStatement {}

    /** ALTER USER and SET PASSWORD. */
    record SetPassword(List<Credential> accounts, boolean ifExists) implements AccountStatement {}

    /** The {@code sql_dialect} with which an account's connections start; null for the server's. */
    record SetDialect(
            @Nullable AccountName account, @Nullable SqlDialect dialect) implements AccountStatement {}

    record DropUser(List<AccountName> accounts, boolean ifExists) implements AccountStatement {}

    record Grant(Set<Privilege> privileges, Target target, List<AccountName> accounts) implements AccountStatement {}

    record Revoke(Set<Privilege> privileges, Target target, List<AccountName> accounts) implements AccountStatement {}

    /** REVOKE ALL PRIVILEGES, GRANT OPTION. */
    record RevokeEverything(List<AccountName> accounts) implements AccountStatement {}
}
