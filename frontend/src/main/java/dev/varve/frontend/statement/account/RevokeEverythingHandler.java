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

/** REVOKE ALL PRIVILEGES, GRANT OPTION. */
public record RevokeEverythingHandler(Catalog catalog) implements DdlHandler<AccountStatement.RevokeEverything> {
    @Override
    public void authorize(AccountStatement.RevokeEverything statement, CatalogView view) {
        statement.accounts().forEach(name -> AccountRules.requireControlOf(name, view.access()));
    }

    @Override
    public long define(AccountStatement.RevokeEverything statement, Request request, Scope scope) {
        catalog.change(editor -> {
            for (AccountName name : statement.accounts()) {
                Account account = AccountRules.existing(editor, AccountRules.notRoot(name))
                        .orElseThrow(() -> AccountRules.noGrant(name, Level.SERVER));
                editor.putAccount(account.withoutPrivileges());
            }
        });
        return 0;
    }
}
