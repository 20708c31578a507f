package dev.varve.frontend.statement.account;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;
import java.util.List;
import java.util.Set;

/** REVOKE. */
public record RevokeHandler(Catalog catalog) implements DdlHandler<AccountStatement.Revoke> {
    @Override
    public void authorize(AccountStatement.Revoke statement, CatalogView view) {
        AccountRules.requirePassable(
                statement.privileges(), AccountRules.levelOf(statement.target(), view), view.access());
    }

    @Override
    public long define(AccountStatement.Revoke statement, Request request, Scope scope) {
        Level level = AccountRules.levelOf(statement.target(), request.view());
        catalog.change(editor -> {
            for (AccountName name : statement.accounts()) {
                Account account = AccountRules.existing(editor, AccountRules.notRoot(name))
                        .orElseThrow(() -> AccountRules.noGrant(name, level));
                editor.putAccount(revoked(account, level, statement.privileges()));
            }
        });
        return 0;
    }

    /** As in MySQL, what is taken from a table is taken from its columns too. */
    private static Account revoked(Account account, Level level, AccountStatement.Privileges privileges) {
        List<Level> columns = account.columnsOf(level).toList();
        if (!level.equals(Level.SERVER) && account.grantedAt(level).isEmpty() && columns.isEmpty()) {
            throw AccountRules.noGrant(account.name(), level);
        }
        Account rest = account.revoked(level, privileges.whole());
        for (Level column : columns) {
            rest = rest.revoked(column, privileges.whole());
        }
        for (AccountStatement.OnColumn item : privileges.columns()) {
            if (!account.grantedAt(level.ofColumn(item.column())).contains(item.privilege())) {
                throw AccountRules.noGrant(account.name(), level);
            }
            rest = rest.revoked(level.ofColumn(item.column()), Set.of(item.privilege()));
        }
        return rest;
    }
}
