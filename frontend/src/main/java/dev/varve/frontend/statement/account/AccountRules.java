package dev.varve.frontend.statement.account;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.AccountStatement.Credential;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the statements about accounts check alike. Each of them is one commit, for all its accounts or none. */
final class AccountRules {
    /** A null account is the connection's own, and a null password stays. */
    record NewPassword(
            @Nullable AccountName account, @Nullable StoredPassword password) {}

    private AccountRules() {}

    /** Hashing is slow and a commit holds up all others, so this comes before the commit. */
    static List<NewPassword> hashed(List<Credential> credentials, Passwords passwords, Cancellation cancellation) {
        return credentials.stream()
                .map(credential -> {
                    cancellation.check();
                    return new NewPassword(
                            credential.account(),
                            credential.password() == null ? null : passwords.hash(credential.password()));
                })
                .toList();
    }

    /** The level that a GRANT or REVOKE names. */
    static Level levelOf(AccountStatement.Target target, CatalogView view) {
        Level level = target.depth() == Privilege.Depth.SERVER
                ? Level.SERVER
                : new Level(CatalogView.writable(view.databaseOr(target.database())), target.table());
        Optional.ofNullable(level.database())
                .ifPresent(name -> Names.check(name, "database", ErrorCode.WRONG_DATABASE_NAME));
        Optional.ofNullable(level.table()).ifPresent(name -> Names.check(name, "table", ErrorCode.WRONG_TABLE_NAME));
        return level;
    }

    /** Fails unless an account may pass some privileges on at a level. */
    static void requirePassable(AccountStatement.Privileges privileges, Level level, Access access) {
        access.require(Privilege.GRANT_OPTION, level);
        for (AccountStatement.OnColumn item : privileges.columns()) {
            if (level.table() == null) {
                throw ErrorCode.ILLEGAL_GRANT.error("Illegal GRANT/REVOKE command: privileges on columns need a table");
            }
            access.require(item.privilege(), level.ofColumn(item.column()));
        }
        for (Privilege privilege : privileges.whole()) {
            if (!privilege.appliesAt(level.depth())) {
                throw (level.table() == null ? ErrorCode.WRONG_USAGE : ErrorCode.ILLEGAL_GRANT)
                        .error("The " + privilege.sql() + " privilege cannot be granted on " + level.sql());
            }
            access.require(privilege, level);
        }
    }

    /** Taking over an administrator's account would be a way to become one. */
    static void requireControlOf(AccountName name, Access access) {

        access.require(Privilege.CREATE_USER);
        if (access.accounts()
                .acting(name, Accounts.ALL_ROLES)
                .filter(account -> account.has(Privilege.SUPER, Level.SERVER))
                .isPresent()) {
            access.require(Privilege.SUPER);
        }
    }

    static Optional<Account> existing(CatalogEditor editor, AccountName name) {
        return editor.state().accounts().find(name);
    }

    static AccountName notRoot(AccountName name) {
        if (name.equals(AccountName.ROOT)) {
            throw ErrorCode.ACCOUNT_OPERATION_FAILED.error(
                    "The account " + name + " cannot be dropped or lose privileges");
        }
        return name;
    }

    static VarveException noGrant(AccountName name, Level level) {
        return (level.table() == null ? ErrorCode.NO_SUCH_GRANT : ErrorCode.NO_SUCH_TABLE_GRANT)
                .error("There is no such grant defined for user " + name + " on " + level.sql());
    }

    static VarveException failed(String verb, AccountName name, String reason) {
        return ErrorCode.ACCOUNT_OPERATION_FAILED.error(
                "Operation " + verb + " USER failed for " + name + ": " + reason);
    }
}
