package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Privilege;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What SHOW GRANTS and information_schema say about accounts, as far as the asking one may know. */
public record PrivilegeTables(Access access) {
    private record Held(Account account, Level level, String privilege) {}

    MemoryTable grants(@Nullable AccountName wanted) {
        // As in MySQL, only the connection's own are shown with those of its active roles.
        Account account = wanted == null
                ? access.accounts().acting(access.name(), access.roles()).orElseGet(() -> shown(null))
                : shown(wanted);
        return new TableBuilder<String>()
                .text(
                        "Grants for " + account.name().user() + "@"
                                + account.name().host(),
                        line -> line)
                .build(account.grantStatements());
    }

    /** Null is the connection's own. */
    Account shown(@Nullable AccountName wanted) {
        AccountName name = Objects.requireNonNullElse(wanted, access.name());
        if (!access.sees(name)) {
            access.require(Privilege.CREATE_USER);
        }
        return access.accounts()
                .find(name)
                .orElseThrow(() -> ErrorCode.NO_SUCH_GRANT.error("There is no such grant defined for user " + name));
    }

    /** USER_PRIVILEGES, SCHEMA_PRIVILEGES or TABLE_PRIVILEGES. */
    MemoryTable at(Privilege.Depth depth) {
        TableBuilder<Held> columns = new TableBuilder<Held>()
                .text("GRANTEE", held -> held.account().name().toString())
                .always("def", "TABLE_CATALOG");
        if (depth != Privilege.Depth.SERVER) {
            columns.text("TABLE_SCHEMA", held -> held.level().database());
        }
        if (depth == Privilege.Depth.TABLE) {
            columns.text("TABLE_NAME", held -> held.level().table());
        }
        return columns.text("PRIVILEGE_TYPE", Held::privilege)
                .text(
                        "IS_GRANTABLE",
                        held -> held.account().grantedAt(held.level()).contains(Privilege.GRANT_OPTION) ? "YES" : "NO")
                .build(access.accounts()
                        .all()
                        .filter(account -> access.sees(account.name()))
                        .flatMap(account -> account.levels()
                                .filter(level -> level.depth() == depth)
                                .flatMap(level -> account.namesAt(level).stream()
                                        .map(privilege -> new Held(account, level, privilege)))));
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
