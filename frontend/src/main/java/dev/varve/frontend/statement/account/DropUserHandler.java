package dev.varve.frontend.statement.account;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;

/** DROP USER. */
public record DropUserHandler(Catalog catalog) implements DdlHandler<AccountStatement.DropUser> {
    @Override
    public void authorize(AccountStatement.DropUser statement, CatalogView view) {
        statement.accounts().forEach(name -> AccountRules.requireControlOf(name, view.access()));
    }

    @Override
    public long define(AccountStatement.DropUser statement, Request request, Scope scope) {
        catalog.change(editor -> {
            for (AccountName name : statement.accounts()) {

                AccountRules.existing(editor, AccountRules.notRoot(name))
                        .ifPresentOrElse(account -> Roles.dropFromAll(editor, name), () -> request.warnings()
                                .failUnless(
                                        statement.ifExists(), AccountRules.failed("DROP", name, "it does not exist")));
            }
        });
        return 0;
    }
}
