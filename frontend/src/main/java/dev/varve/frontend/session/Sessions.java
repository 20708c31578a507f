package dev.varve.frontend.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Version;
import dev.varve.frontend.base.history.AuditEntry;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.PasswordCheck;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.NamedLocks;
import dev.varve.frontend.statement.StatementParser;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Privilege;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets clients in: as connections, or as callers of one HTTP request. */
public final class Sessions implements SessionFactory {
    final Catalog catalog;
    final StatementParser parser;
    final Clock clock;
    final Connections connections;
    final Globals globals;
    final Executions executions;
    final NamedLocks namedLocks;
    final Supplier<Transactions> transactions;
    private final Passwords passwords;

    /** {@code transactions} makes those of a new connection. */
    public Sessions(
            StatementParser parser,
            Clock clock,
            Passwords passwords,
            Connections connections,
            Globals globals,
            Executions executions,
            Supplier<Transactions> transactions) {
        this.catalog = executions.catalog;
        this.namedLocks = new NamedLocks(catalog);
        this.parser = parser;
        this.clock = clock;
        this.passwords = passwords;
        this.connections = connections;
        this.globals = globals;
        this.executions = executions;
        this.transactions = transactions;
    }

    @Override
    public String serverVersion() {
        return Version.SERVER;
    }

    @Override
    public PasswordCheck password(String user, String host) {
        return passwords.check(user, host);
    }

    /** For a protocol that sends the password itself. */
    public Optional<Caller> authenticate(String user, String password, String host) {
        Passwords.Check check = passwords.check(user, host);
        Optional<AccountName> proved = check.accepts(password.getBytes(UTF_8)) ? check.account() : Optional.empty();
        executions.audit.signIn(
                user, host, AuditEntry.Via.HTTP, 0, proved.isPresent() ? null : ErrorCode.ACCESS_DENIED);
        return proved.map(account -> new Caller(
                catalog, executions.requests, SessionState.initial(0, account, host, globals.startOf(account))));
    }

    @Override
    public ClientSession open(long connectionId, String user, String host, Runnable disconnect) {
        Account account = catalog.current()
                .accounts()
                .forLogin(user, host)
                .orElseThrow(
                        () -> ErrorCode.ACCESS_DENIED.error("Access denied for user '" + user + "'@'" + host + "'"));
        Session session = new Session(
                this,
                SessionState.initial(connectionId, account.name(), host, globals.startOf(account.name())),
                disconnect);
        connections.add(
                session,
                catalog.current()
                        .accounts()
                        .acting(account.name(), Accounts.DEFAULT_ROLES)
                        .filter(acting -> acting.has(Privilege.SUPER, Level.SERVER))
                        .isPresent(),
                catalog.current().accounts().allowanceOf(account.name()));
        return session;
    }

    @Override
    public long newConnectionId() {
        return connections.newId(catalog.peers());
    }

    @Override
    public void loginEnded(long connectionId, String user, String host, @Nullable ErrorCode refusal) {
        executions.audit.signIn(user, host, AuditEntry.Via.MYSQL, connectionId, refusal);
    }

    /** A session for the server's own statements. No client can see or kill it. */
    public ClientSession internal() {
        return new Session(this, globals.internalState(), () -> {});
    }

    @Override
    public String statistics() {
        return "Uptime: " + connections.uptime().toSeconds() + "  Threads: " + connections.count() + "  Questions: "
                + connections.statementCount();
    }
}
