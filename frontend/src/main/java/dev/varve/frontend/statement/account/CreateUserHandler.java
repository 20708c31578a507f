package dev.varve.frontend.statement.account;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.HeldRole;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.regex.Pattern;

/** CREATE USER. */
public record CreateUserHandler(Catalog catalog, Passwords passwords)
        implements DdlHandler<AccountStatement.CreateUser> {
    private static final int LONGEST_USER = 32;
    private static final int LONGEST_HOST = 255;
    private static final Pattern ADDRESSES = Pattern.compile("[0-9.%_]+|[0-9a-f%_]*:[0-9a-f:%_]*");

    @Override
    public void authorize(AccountStatement.CreateUser statement, CatalogView view) {
        view.access().require(Privilege.CREATE_USER);
        Roles.requirePassable(statement.defaultRoles(), view.access());
    }

    @Override
    public long define(AccountStatement.CreateUser statement, Request request, Scope scope) {
        List<AccountRules.NewPassword> hashed =
                AccountRules.hashed(statement.accounts(), passwords, request.cancellation());
        catalog.change(editor -> hashed.forEach(credential -> create(
                editor,
                Roles.holding(
                        editor,
                        Account.of(requireNonNull(credential.account()), requireNonNull(credential.password()))
                                .limited(statement.limits()),
                        statement.defaultRoles(),
                        new HeldRole(true, false)),
                statement.ifNotExists(),
                request.warnings())));
        return 0;
    }

    static void create(CatalogEditor editor, Account account, boolean ifNotExists, Warnings warnings) {

        AccountName name = account.name();
        if (name.user().length() > LONGEST_USER || name.host().length() > LONGEST_HOST) {
            throw ErrorCode.ACCOUNT_NAME_TOO_LONG.error("The name is too long: a user has at most " + LONGEST_USER
                    + " characters, and a host " + LONGEST_HOST);
        } else if (name.user().isEmpty()) {
            throw VarveException.notSupported("anonymous accounts");
        } else if (!name.host().equals(Accounts.LOOPBACK)
                && !ADDRESSES.matcher(name.host()).matches()) {
            throw VarveException.notSupported(
                    "the host " + name.host() + ", which is not localhost or an IP address with wildcards");
        } else if (AccountRules.existing(editor, name).isPresent()) {
            warnings.failUnless(ifNotExists, AccountRules.failed("CREATE", name, "it exists"));
        } else {
            editor.putAccount(account);
        }
    }
}
