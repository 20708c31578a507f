package dev.varve.frontend.statement.account;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Set;

/** GRANT. */
public record GrantHandler(Catalog catalog) implements DdlHandler<AccountStatement.Grant> {
    @Override
    public void authorize(AccountStatement.Grant statement, CatalogView view) {
        AccountRules.requirePassable(
                statement.privileges(), AccountRules.levelOf(statement.target(), view), view.access());
    }

    @Override
    public long define(AccountStatement.Grant statement, Request request, Scope scope) {
        Level level = AccountRules.levelOf(statement.target(), request.view());
        catalog.change(editor -> {
            String database = level.database();
            String table = level.table();
            AccountStatement.Privileges privileges = statement.privileges();
            if (database != null
                    && table != null
                    && !(privileges.whole().contains(Privilege.CREATE)
                            && privileges.columns().isEmpty())) {
                checkNames(database, table, privileges.columns(), editor.snapshot());
            }
            for (AccountName name : statement.accounts()) {
                Account account = AccountRules.existing(editor, name)
                        .orElseThrow(() -> ErrorCode.GRANT_TO_UNKNOWN_ACCOUNT.error(
                                "You are not allowed to create a user with GRANT: " + name + " does not exist"));
                for (AccountStatement.OnColumn item : privileges.columns()) {
                    account = account.granted(level.ofColumn(item.column()), Set.of(item.privilege()));
                }
                if (!name.equals(AccountName.ROOT)) {
                    editor.putAccount(account.granted(level, privileges.whole()));
                }
            }
        });
        return 0;
    }

    private static void checkNames(
            String database, String table, List<AccountStatement.OnColumn> wanted, CatalogSnapshot snapshot) {
        List<String> columns = snapshot.findView(database, table)
                .map(View::columns)
                .orElseGet(() -> snapshot.table(database, table).schema().columns().stream()
                        .map(Column::name)
                        .toList());
        for (AccountStatement.OnColumn item : wanted) {
            if (columns.stream().noneMatch(item.column()::equalsIgnoreCase)) {
                throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + item.column() + "' in '" + table + "'");
            }
        }
    }
}
