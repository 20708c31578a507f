package dev.varve.frontend.catalog.account;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Names;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.RoleStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * An account and its privileges.
 *
 * @param grants no set is empty
 * @param dialect with which its connections start; null for the server's
 * @param isRole whether it only names privileges, so that nobody can sign in as it
 */
public record Account(
        AccountName name,
        StoredPassword password,
        PSortedMap<Level, Set<Privilege>> grants,
        @Nullable SqlDialect dialect,
        boolean isRole,
        PMap<AccountName, HeldRole> roles,
        PMap<Limit, Long> limits) {
    /** Root as a new catalog has it. Its privileges cannot change. */
    public static final Account ROOT =
            of(AccountName.ROOT, new StoredPassword.Empty()).granted(Level.SERVER, EnumSet.allOf(Privilege.class));

    public static Account of(AccountName name, StoredPassword password) {
        return new Account(name, password, TreePMap.empty(), null, false, HashTreePMap.empty(), HashTreePMap.empty());
    }

    public Account asRole() {
        return new Account(name, password, grants, dialect, true, roles, limits);
    }

    public Account withRoles(PMap<AccountName, HeldRole> others) {
        return new Account(name, password, grants, dialect, isRole, others, limits);
    }

    /** With some of its limits changed. Zero lifts one. */
    public Account limited(Map<Limit, Long> changes) {
        PMap<Limit, Long> next = limits;
        for (Map.Entry<Limit, Long> change : changes.entrySet()) {
            next = change.getValue() == 0 ? next.minus(change.getKey()) : next.plus(change.getKey(), change.getValue());
        }
        return new Account(name, password, grants, dialect, isRole, roles, next);
    }

    public Account withoutPrivileges() {
        return new Account(name, password, TreePMap.empty(), dialect, isRole, roles, limits);
    }

    /** Those of its own roles that a selection means, in order. */
    public List<AccountName> selected(RoleStatement.Selection selection) {
        return roles.entrySet().stream()
                .filter(role -> selection instanceof RoleStatement.Only only
                        ? only.roles().contains(role.getKey())
                        : selection instanceof RoleStatement.AllBut all
                                ? !all.roles().contains(role.getKey())
                                : role.getValue().byDefault())
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(AccountName::toString))
                .toList();
    }

    public void requireRole(AccountName role) {
        if (!roles.containsKey(role)) {
            throw ErrorCode.ROLE_NOT_GRANTED.error(Names.quoted(role) + " is not granted to " + Names.quoted(name));
        }
    }

    public boolean has(Privilege privilege, Level level) {
        return level.withEnclosing().anyMatch(each -> grantedAt(each).contains(privilege));
    }

    /** The columns of a table on which it has grants of their own. */
    public Stream<Level> columnsOf(Level table) {
        return grants.tailMap(table.ofColumn("")).keySet().stream()
                .takeWhile(level -> level.whole().equals(table));
    }

    public Set<Privilege> grantedAt(Level level) {
        return grants.getOrDefault(level, Set.of());
    }

    public Account withPassword(StoredPassword other) {
        return new Account(name, other, grants, dialect, isRole, roles, limits);
    }

    public Account withDialect(@Nullable SqlDialect other) {
        return new Account(name, password, grants, other, isRole, roles, limits);
    }

    public Account granted(Level level, Set<Privilege> privileges) {
        return with(level, Stream.concat(grantedAt(level).stream(), privileges.stream()));
    }

    public Account revoked(Level level, Set<Privilege> privileges) {
        return with(level, grantedAt(level).stream().filter(privilege -> !privileges.contains(privilege)));
    }

    private Account with(Level level, Stream<Privilege> privileges) {
        Set<Privilege> all = privileges.collect(Collectors.toUnmodifiableSet());
        return new Account(
                name,
                password,
                all.isEmpty() ? grants.minus(level) : grants.plus(level, all),
                dialect,
                isRole,
                roles,
                limits);
    }

    /** The server, and then every level with a grant, the columns last. */
    public Stream<Level> levels() {
        return Stream.concat(Stream.of(Level.SERVER), grants.keySet().stream()).distinct();
    }

    /** The privileges of a level as MySQL lists them: without GRANT OPTION, and as USAGE if there are none. */
    public List<String> namesAt(Level level) {
        List<String> names = grantedAt(level).stream()
                .filter(privilege -> privilege != Privilege.GRANT_OPTION)
                .sorted()
                .map(Privilege::sql)
                .toList();
        return names.isEmpty() ? List.of("USAGE") : names;
    }

    /** The lines of SHOW GRANTS. Running them gives the same privileges. */
    public Stream<String> grantStatements() {
        Stream<String> privileges = levels().map(Level::whole)
                .distinct()
                .sorted()
                .map(level -> "GRANT " + listAt(level)
                        + " ON " + level.sql() + " TO " + Names.quoted(name)
                        + (grantedAt(level).contains(Privilege.GRANT_OPTION) ? " WITH GRANT OPTION" : ""));
        return Stream.concat(
                privileges,
                Stream.of(false, true)
                        .flatMap(admin -> selected(Accounts.ALL_ROLES).stream()
                                .filter(role -> requireNonNull(roles.get(role)).withAdmin() == admin)
                                .map(Names::quoted)
                                .reduce((first, next) -> first + "," + next)
                                .map(held -> "GRANT " + held + " TO " + Names.quoted(name)
                                        + (admin ? " WITH ADMIN OPTION" : ""))
                                .stream()));
    }

    private String listAt(Level level) {
        if (grantedAt(level).containsAll(Privilege.allAt(level.depth()))) {
            return "ALL PRIVILEGES";
        }
        List<String> items = new ArrayList<>();
        for (Privilege privilege : Privilege.allAt(level.depth())) {
            if (grantedAt(level).contains(privilege)) {
                items.add(privilege.sql());
            }
            columnsOf(level)
                    .filter(column -> grantedAt(column).contains(privilege))
                    .map(column -> Names.quoted(requireNonNull(column.column())))
                    .reduce((first, next) -> first + ", " + next)
                    .ifPresent(columns -> items.add(privilege.sql() + " (" + columns + ")"));
        }
        return items.isEmpty() ? "USAGE" : String.join(", ", items);
    }
}
