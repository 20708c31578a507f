package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Statements that make roles, and give them to accounts. */
public sealed interface RoleStatement extends AccountStatement {
    /** Some of the roles that an account holds. */
    sealed interface Selection {}

    record Defaults() implements Selection {}

    record AllBut(Set<AccountName> roles) implements Selection {}

    record Only(Set<AccountName> roles) implements Selection {}

    record CreateRole(List<AccountName> roles, boolean ifNotExists, Map<Limit, Long> limits) implements RoleStatement {}

    record DropRole(List<AccountName> roles, boolean ifExists) implements RoleStatement {}

    record GrantRoles(List<AccountName> roles, List<AccountName> accounts, boolean withAdmin)
            implements RoleStatement {}

    record RevokeRoles(List<AccountName> roles, List<AccountName> accounts) implements RoleStatement {}

    /** No accounts means the connection's own. */
    record SetDefaultRoles(Selection roles, List<AccountName> accounts) implements RoleStatement {}
}
