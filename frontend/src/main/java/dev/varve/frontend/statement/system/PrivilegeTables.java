package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.RoleStatement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SHOW GRANTS and information_schema say about accounts, as far as the asking one may know. */
public record PrivilegeTables(Access access) {
    private record Held(Account account, Level level, String privilege) {}

    MemoryTable grants(@Nullable AccountName wanted, List<AccountName> using) {
        // As in MySQL, only the connection's own are shown with those of its active roles.
        Account own = shown(wanted);
        RoleStatement.Selection roles =
                wanted == null && using.isEmpty() ? access.roles() : new RoleStatement.Only(Set.copyOf(using));
        using.forEach(own::requireRole);
        Account account = access.accounts().acting(own.name(), roles).orElseThrow();
        return new TableBuilder<String>()
                .text(
                        "Grants for " + account.name().user() + "@"
                                + account.name().host(),
                        line -> line)
                .build(account.grantStatements());
    }

    /** Null is the connection's own. */
    private Account shown(@Nullable AccountName wanted) {
        AccountName name = Objects.requireNonNullElse(wanted, access.name());
        if (!access.sees(name)) {
            access.require(Privilege.CREATE_USER);
        }
        return access.accounts()
                .find(name)
                .orElseThrow(() -> ErrorCode.NO_SUCH_GRANT.error("There is no such grant defined for user " + name));
    }

    /** USER_PRIVILEGES, SCHEMA_PRIVILEGES, TABLE_PRIVILEGES or COLUMN_PRIVILEGES. */
    MemoryTable at(Privilege.Depth depth) {
        TableBuilder<Held> columns = new TableBuilder<Held>()
                .text("GRANTEE", held -> held.account().name().toString())
                .always("def", "TABLE_CATALOG");
        if (depth != Privilege.Depth.SERVER) {
            columns.text("TABLE_SCHEMA", held -> held.level().database());
        }
        if (depth.compareTo(Privilege.Depth.TABLE) >= 0) {
            columns.text("TABLE_NAME", held -> held.level().table());
        }
        if (depth == Privilege.Depth.COLUMN) {
            columns.text("COLUMN_NAME", held -> held.level().column());
        }
        return columns.text("PRIVILEGE_TYPE", Held::privilege)
                .text(
                        "IS_GRANTABLE",
                        held -> held.account().grantedAt(held.level().whole()).contains(Privilege.GRANT_OPTION)
                                ? "YES"
                                : "NO")
                .build(access.accounts()
                        .all()
                        .filter(account -> access.sees(account.name()))
                        .flatMap(account -> account.levels()
                                .filter(level -> level.depth() == depth)
                                .flatMap(level -> account.namesAt(level).stream()
                                        .map(privilege -> new Held(account, level, privilege)))));
    }

    /** The limits that hold, with those that come from roles. */
    MemoryTable limits() {
        record Item(Account account, Limit limit, long value) {}
        return new TableBuilder<Item>()
                .text("GRANTEE", item -> item.account().name().toString())
                .text("LIMIT_NAME", item -> item.limit().key())
                .text("LIMIT_VALUE", item -> item.limit().print(item.value()))
                .text("IS_INHERITED", item -> item.account().limits().containsKey(item.limit()) ? "NO" : "YES")
                .build(access.accounts()
                        .all()
                        .filter(account -> access.sees(account.name()))
                        .flatMap(account -> new TreeMap<>(access.accounts()
                                        .allowanceOf(account.name())
                                        .limits())
                                .entrySet().stream()
                                        .map(limit -> new Item(account, limit.getKey(), limit.getValue()))));
    }

    /** SHOW PROPERTY: what is set for an account itself. */
    Stream<Map.Entry<String, String>> properties(@Nullable AccountName wanted) {
        Account account = shown(wanted);
        return Stream.concat(
                new TreeMap<>(account.limits())
                        .entrySet().stream()
                                .map(limit -> Map.entry(
                                        limit.getKey().key(), limit.getKey().print(limit.getValue()))),
                Stream.ofNullable(account.dialect())
                        .map(dialect ->
                                Map.entry(SystemVariable.DIALECT, dialect.name().toLowerCase(Locale.ROOT))));
    }

    /** SHOW ROLES. */
    public MemoryTable roles() {
        return new TableBuilder<Account>()
                .text("Name", role -> role.name().user())
                .text("Host", role -> role.name().host())
                .longText("Users", role -> access.accounts()
                        .all()
                        .filter(holder -> holder.roles().containsKey(role.name()) && access.sees(holder.name()))
                        .map(holder -> holder.name().toString())
                        .collect(Collectors.joining(", ")))
                .build(access.accounts().all().filter(role -> role.isRole() && access.sees(role.name())));
    }
}
