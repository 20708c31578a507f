package dev.varve.frontend.catalog.sql;

import static dev.varve.frontend.catalog.sql.ValueCodec.JSON;
import static dev.varve.frontend.catalog.sql.ValueCodec.array;
import static dev.varve.frontend.catalog.sql.ValueCodec.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.HeldRole;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The stored JSON form of an account's privileges, by level. The server's level also has the account's dialect, roles and limits. */
final class GrantCodec {
    /** Gives the privileges that came with format 5 to the administrators of an earlier one. The two names are stored side by side. */
    static final Migration.Change GIVE_OUTSIDE_ACCESS = (dialect, sql) -> sql.update(
            "UPDATE accounts SET grants = REPLACE(grants, ?, ?)",
            "\"SHOW_DATABASES\",\"SUPER\"",
            "\"FILE\",\"SHOW_DATABASES\",\"SUPER\",\"CREATE_ROUTINE_LOAD\"");

    private GrantCodec() {}

    static JsonNode encode(Account account) {
        return array(account.levels().toList(), level -> (level.equals(Level.SERVER)
                        ? ofAccount(account)
                        : JSON.objectNode())
                .put("database", level.database())
                .put("table", level.table())
                .put("column", level.column())
                .put(
                        "dialect",
                        level.equals(Level.SERVER) && account.dialect() != null
                                ? account.dialect().name()
                                : null)
                .set(
                        "privileges",
                        array(
                                account.grantedAt(level).stream().sorted().toList(),
                                privilege -> JSON.textNode(privilege.name()))));
    }

    /** Root has every privilege, also those that were added after it was stored. */
    static Account account(AccountName name, StoredPassword password, JsonNode grants) {
        Account account =
                name.equals(AccountName.ROOT) ? Account.ROOT.withPassword(password) : Account.of(name, password);
        for (JsonNode grant : grants) {
            account = grant.path("isRole").asBoolean() ? account.asRole() : account;
            for (JsonNode role : grant.path("roles")) {
                account = account.withRoles(account.roles()
                        .plus(
                                new AccountName(
                                        role.get("user").textValue(),
                                        role.get("host").textValue()),
                                new HeldRole(
                                        role.get("byDefault").booleanValue(),
                                        role.get("withAdmin").booleanValue())));
            }
            for (Map.Entry<String, JsonNode> limit : grant.path("limits").properties()) {
                account = account.limited(
                        Map.of(Limit.valueOf(limit.getKey()), limit.getValue().longValue()));
            }
            if (grant.hasNonNull("dialect")) {
                account = account.withDialect(
                        SqlDialect.valueOf(grant.get("dialect").textValue()));
            }
            account = account.granted(
                    new Level(
                            grant.get("database").textValue(),
                            grant.get("table").textValue(),
                            grant.path("column").textValue()),
                    Set.copyOf(list(grant.get("privileges"), privilege -> Privilege.valueOf(privilege.textValue()))));
        }
        return account;
    }

    private static ObjectNode ofAccount(Account account) {
        ObjectNode limits = JSON.objectNode();
        account.limits().forEach((limit, value) -> limits.put(limit.name(), value));
        return JSON.objectNode()
                .put("isRole", account.isRole())
                .<ObjectNode>set("limits", limits)
                .set("roles", array(List.copyOf(account.roles().entrySet()), role -> JSON.objectNode()
                        .put("user", role.getKey().user())
                        .put("host", role.getKey().host())
                        .put("byDefault", role.getValue().byDefault())
                        .put("withAdmin", role.getValue().withAdmin())));
    }
}
