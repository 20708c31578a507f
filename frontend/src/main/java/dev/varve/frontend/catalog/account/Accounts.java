package dev.varve.frontend.catalog.account;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.RoleStatement;
import dev.varve.sql.LikePattern;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** Every account, as of one commit. Root is always among them. */
public record Accounts(PMap<AccountName, Account> byName) {
    public static final Accounts INITIAL = new Accounts(HashTreePMap.singleton(AccountName.ROOT, Account.ROOT));

    public static final String LOOPBACK = "localhost";
    public static final RoleStatement.Selection DEFAULT_ROLES = new RoleStatement.Defaults();
    public static final RoleStatement.Selection ALL_ROLES = new RoleStatement.AllBut(Set.of());

    /** A host without wildcards comes first, then the pattern with the most fixed characters. */
    private static final Comparator<String> MOST_SPECIFIC_FIRST = Comparator.<String, Boolean>comparing(
                    host -> host.contains("%") || host.contains("_"))
            .thenComparing(host -> -host.replace("%", "").length())
            .thenComparing(Comparator.naturalOrder());

    public Optional<Account> find(AccountName name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The account that a user logs in as from an address. No name is ever looked up. */
    public Optional<Account> forLogin(String user, String address) {
        List<String> spellings =
                Set.of(LOOPBACK, "127.0.0.1", "0:0:0:0:0:0:0:1").contains(address)
                        ? List.of(LOOPBACK, "127.0.0.1", "::1")
                        : List.of(address);
        return byName.values().stream()
                .filter(account -> !account.isRole() && account.name().user().equals(user))
                .filter(account -> spellings.stream()
                        .anyMatch(spelling -> new LikePattern(account.name().host(), true).matches(spelling)))
                .min(Comparator.comparing(account -> account.name().host(), MOST_SPECIFIC_FIRST));
    }

    /** An account with the privileges of some of its roles too. */
    public Optional<Account> acting(AccountName name, RoleStatement.Selection selection) {
        return find(name).map(own -> {
            Account all = own;
            for (Account role : rolesOf(own, selection)) {
                for (Map.Entry<Level, Set<Privilege>> grant : role.grants().entrySet()) {
                    all = all.granted(grant.getKey(), grant.getValue());
                }
            }
            return all;
        });
    }

    /** Its own limits, and for the others the least among all its roles. Roles that are not active count too, or SET ROLE would lift them. Root has none. */
    public Allowance allowanceOf(AccountName name) {
        Account own = byName.get(name);
        if (own == null || name.equals(AccountName.ROOT)) {
            return new Allowance(name, Map.of());
        } else if (own.roles().isEmpty()) {
            return new Allowance(name, own.limits());
        }
        Map<Limit, Long> limits = new EnumMap<>(Limit.class);
        rolesOf(own, ALL_ROLES)
                .forEach(role -> role.limits().forEach((limit, value) -> limits.merge(limit, value, Math::min)));
        limits.putAll(own.limits());
        return new Allowance(name, limits);
    }

    /** The selected roles, and all that those hold. */
    public Collection<Account> rolesOf(Account account, RoleStatement.Selection selection) {
        Map<AccountName, Account> found = new HashMap<>();
        Deque<AccountName> open = new ArrayDeque<>(account.selected(selection));
        while (!open.isEmpty()) {
            find(open.pop())
                    .filter(role -> found.putIfAbsent(role.name(), role) == null)
                    .ifPresent(role -> open.addAll(role.roles().keySet()));
        }
        return found.values();
    }

    public Stream<Account> all() {
        return byName.values().stream()
                .sorted(Comparator.comparing(account -> account.name().toString()));
    }

    public Accounts with(Account account) {
        return new Accounts(byName.plus(account.name(), account));
    }

    public Accounts without(AccountName name) {
        return new Accounts(byName.minus(name));
    }
}
