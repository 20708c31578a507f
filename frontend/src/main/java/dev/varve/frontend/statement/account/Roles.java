package dev.varve.frontend.statement.account;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.HeldRole;
import dev.varve.frontend.catalog.account.StoredPassword;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.ddl.DdlHandler;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.RoleStatement;
import dev.varve.optimizer.statement.SessionStatement;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The statements about roles. A role is an account that nobody can sign in as, so GRANT and REVOKE of privileges work on it as on any. */
public record Roles(Catalog catalog) {
    public void addTo(Handlers.Builder handlers) {
        handlers.add(
                RoleStatement.CreateRole.class,
                DdlHandler.of(
                        (statement, view) -> view.access().require(Privilege.CREATE_USER),
                        (statement, request) -> catalog.change(editor -> statement
                                .roles()
                                .forEach(name -> CreateUserHandler.create(
                                        editor,
                                        Account.of(name, new StoredPassword.Empty())
                                                .asRole()
                                                .limited(statement.limits()),
                                        statement.ifNotExists(),
                                        request.warnings())))));
        handlers.add(
                RoleStatement.DropRole.class,
                DdlHandler.of(
                        (statement, view) ->
                                statement.roles().forEach(name -> AccountRules.requireControlOf(name, view.access())),
                        this::drop));
        handlers.add(
                RoleStatement.GrantRoles.class,
                DdlHandler.of((statement, view) -> requirePassable(statement.roles(), view.access()), this::grant));
        handlers.add(
                RoleStatement.RevokeRoles.class,
                DdlHandler.of(
                        (statement, view) -> requirePassable(statement.roles(), view.access()),
                        (statement, request) -> change(statement.accounts(), (editor, account) -> {
                            statement.roles().forEach(role -> role(editor, role));
                            return account.withRoles(account.roles().minusAll(statement.roles()));
                        })));
        handlers.add(
                RoleStatement.SetDefaultRoles.class,
                DdlHandler.of(
                        (statement, view) -> statement.accounts().stream()
                                .filter(name -> !name.equals(view.access().name()))
                                .forEach(name -> AccountRules.requireControlOf(name, view.access())),
                        this::setDefault));
        handlers.add(SessionStatement.SetRole.class, (ControlHandler<SessionStatement.SetRole>) (statement, scope) -> {
            Access access = scope.committed().view().access();
            access.accounts().find(access.name()).ifPresent(account -> checkHeld(statement.roles(), account));
            scope.connection().setState(scope.connection().state().with(statement.roles()));
        });
    }

    /** It takes SUPER, or the admin option of each, which an active role may bring. */
    static void requirePassable(List<AccountName> roles, Access access) {
        List<Account> holders = access.accounts().find(access.name()).stream()
                .flatMap(own -> Stream.concat(Stream.of(own), access.accounts().rolesOf(own, access.roles()).stream()))
                .toList();
        if (!roles.stream().allMatch(role -> holders.stream()
                .flatMap(holder -> Stream.ofNullable(holder.roles().get(role)))
                .anyMatch(HeldRole::withAdmin))) {
            access.require(Privilege.SUPER);
        }
    }

    /** Doris has no roles that are not active. */
    private void grant(RoleStatement.GrantRoles statement, Request request) {
        change(
                statement.accounts(),
                (editor, account) -> holding(
                        editor,
                        account,
                        statement.roles(),
                        new HeldRole(request.variables().dialect() == SqlDialect.DORIS, statement.withAdmin())));
    }

    static Account holding(CatalogEditor editor, Account account, List<AccountName> roles, HeldRole how) {
        PMap<AccountName, HeldRole> held = account.roles();
        for (AccountName name : roles) {
            if (name.equals(account.name())
                    || editor.state().accounts().rolesOf(role(editor, name), Accounts.ALL_ROLES).stream()
                            .anyMatch(inner -> inner.name().equals(account.name()))) {
                throw ErrorCode.ROLE_LOOP.error("User account " + Names.quoted(account.name())
                        + " is directly or indirectly granted to the role " + Names.quoted(name)
                        + ". The GRANT would create a loop");
            }
            HeldRole old = held.getOrDefault(name, how);
            held = held.plus(
                    name, new HeldRole(old.byDefault() || how.byDefault(), old.withAdmin() || how.withAdmin()));
        }
        return account.withRoles(held);
    }

    private void setDefault(RoleStatement.SetDefaultRoles statement, Request request) {
        change(
                statement.accounts().isEmpty() ? List.of(request.view().access().name()) : statement.accounts(),
                (editor, account) -> {
                    checkHeld(statement.roles(), account);
                    List<AccountName> chosen = account.selected(statement.roles());
                    return account.withRoles(HashTreePMap.from(account.roles().entrySet().stream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey,
                                    role -> new HeldRole(
                                            chosen.contains(role.getKey()),
                                            role.getValue().withAdmin())))));
                });
    }

    private static void checkHeld(RoleStatement.Selection selection, Account account) {
        if (selection instanceof RoleStatement.Only only) {
            only.roles().forEach(account::requireRole);
        }
    }

    private void drop(RoleStatement.DropRole statement, Request request) {
        catalog.change(editor -> statement.roles().forEach(name -> AccountRules.existing(editor, name)
                .filter(Account::isRole)
                .ifPresentOrElse(role -> dropFromAll(editor, name), () -> request.warnings()
                        .failUnless(
                                statement.ifExists(),
                                ErrorCode.ACCOUNT_OPERATION_FAILED.error(
                                        "Operation DROP ROLE failed for " + name + ": there is no such role")))));
    }

    /** Drops an account, so that a later one of its name is held by nobody. */
    static void dropFromAll(CatalogEditor editor, AccountName name) {
        editor.dropAccount(name);
        editor.state()
                .accounts()
                .all()
                .filter(holder -> holder.roles().containsKey(name))
                .forEach(holder ->
                        editor.putAccount(holder.withRoles(holder.roles().minus(name))));
    }

    private void change(List<AccountName> accounts, BiFunction<CatalogEditor, Account, Account> change) {
        catalog.change(editor -> accounts.forEach(name -> editor.putAccount(
                change.apply(editor, AccountRules.existing(editor, name).orElseThrow(() -> unknown(name))))));
    }

    private static Account role(CatalogEditor editor, AccountName name) {
        Account account = AccountRules.existing(editor, name).orElseThrow(() -> unknown(name));
        if (!account.isRole()) {
            throw VarveException.notSupported("granting the user " + name + " as a role");
        }
        return account;
    }

    private static VarveException unknown(AccountName name) {
        return ErrorCode.UNKNOWN_ROLE.error("Unknown authorization ID " + Names.quoted(name));
    }
}
