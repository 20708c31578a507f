package dev.varve.frontend.statement.account;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** ALTER USER and its other spellings. Any account may change its own password and dialect, but not its limits. */
public record AlterUserHandler(Catalog catalog, Passwords passwords) implements DdlHandler<AccountStatement.AlterUser> {
    @Override
    public void authorize(AccountStatement.AlterUser statement, CatalogView view) {
        for (AccountStatement.Credential credential : statement.accounts()) {
            AccountName name = Objects.requireNonNullElse(
                    credential.account(), view.access().name());
            if (!name.equals(view.access().name()) || !statement.limits().isEmpty()) {
                AccountRules.requireControlOf(name, view.access());
            }
        }
    }

    @Override
    public long define(AccountStatement.AlterUser statement, Request request, Scope scope) {
        List<AccountRules.NewPassword> hashed =
                AccountRules.hashed(statement.accounts(), passwords, request.cancellation());
        catalog.change(editor -> {
            for (AccountRules.NewPassword credential : hashed) {
                AccountName name = Objects.requireNonNullElse(
                        credential.account(), request.view().access().name());
                AccountRules.existing(editor, name)
                        .ifPresentOrElse(
                                account -> editor.putAccount(altered(account, credential.password(), statement)),
                                () -> request.warnings()
                                        .failUnless(
                                                statement.ifExists(),
                                                AccountRules.failed("ALTER", name, "it does not exist")));
            }
        });
        return 0;
    }

    private Account altered(Account account, @Nullable StoredPassword password, AccountStatement.AlterUser statement) {
        if (account.name().equals(AccountName.ROOT) && password != null && passwords.rootsIsGiven()) {
            throw AccountRules.failed("ALTER", account.name(), "its password comes from VARVE_ROOT_PASSWORD");
        } else if (account.name().equals(AccountName.ROOT)
                && statement.limits().values().stream().anyMatch(value -> value > 0)) {
            throw AccountRules.failed("ALTER", account.name(), "it cannot be limited");
        }
        Account next = (password == null ? account : account.withPassword(password)).limited(statement.limits());
        return statement.dialect() == null
                ? next
                : next.withDialect(statement.dialect().dialect());
    }
}
