package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.protocol.ClientSession.Done;
import dev.varve.frontend.protocol.WriteId;
import dev.varve.frontend.system.Shells;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.arrow.flight.Result;
import org.jspecify.annotations.Nullable;

/**
 * One connection: its variables, transaction, warnings and prepared statements, and the statement that it is running. One
 * thread runs it at a time; others may only look at it, cancel, or end an idle transaction. For that last, whatever starts a
 * statement or touches the transaction outside one holds this object's monitor.
 */
final class Session implements ClientSession {
    private final Services services;
    private Collation loginCollation = Collation.BYTES;
    private final Sessions sessions;
    private final Runnable disconnect;
    private final String term;
    private final Transactions transactions;
    private final PreparedStatements prepared;

    /** Unfinished queries that began inside the open transaction, and so may be reading its uncommitted files. */
    private final Set<Execution> cursorsOfTransaction = new HashSet<>();

    private volatile SessionState state;
    private volatile @Nullable Execution running;
    private volatile List<Warning> warnings = List.of();
    private volatile Instant idleSince;
    private volatile Encryption encryption = Encryption.NONE;
    private LocalFiles files = LocalFiles.NONE;
    private @Nullable WriteId writeId;

    Session(Services services, Sessions sessions, SessionState state, Runnable disconnect) {
        this.services = services;
        this.sessions = sessions;
        this.state = state;
        this.disconnect = disconnect;
        this.term = services.catalog().pins().term();
        this.transactions = new Transactions(services);
        this.prepared = new PreparedStatements(services.planner(), sessions, this);
        this.idleSince = services.clock().instant();
    }

    @Override
    public Iterator<Result> execute(String sql, boolean allowMany) {
        Iterator<Statement> statements = services.planner().parse(sql, allowMany);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return statements.hasNext();
            }

            @Override
            public Result next() {
                return run(sql, null, statements::next);
            }
        };
    }

    @Override
    public Prepared prepare(String sql) {
        Execution execution = new Execution(services, sessions, this, sql, new ArrayList<>());
        execution.job().forget();
        resumed(execution);
        try {
            execution.catchUp();
            return execution.withRoom(() -> prepared.prepare(sql, execution::describe));
        } catch (VarveException failure) {
            warnings = List.of(Warning.of(Warning.Level.ERROR, failure));
            throw failure;
        } finally {
            execution.end();
        }
    }

    /** Parses and runs one statement. If it gives rows, it ends when they are closed. {@code preparedIn} is null for the current database. */
    Result run(String sql, @Nullable String preparedIn, Supplier<Statement> parser) {
        sessions.countStatement();
        List<Warning> earlier = warnings;
        state = state.withCountsOf(earlier);
        warnings = new ArrayList<>();
        Execution execution = new Execution(services, sessions, this, sql, warnings);
        execution.use(preparedIn);
        resumed(execution);
        try {
            Result result = execution.withRoom(() -> execution.start(begin(parser.get(), earlier)));
            state = state.withRowCount(result instanceof Done done ? done.affectedRows() : -1);
            if (result instanceof Done done) {
                state = done.insertId().remembered()
                        ? state.withLastInsertId(done.insertId().value())
                        : state;
                execution.job().countRowsWith(done::affectedRows);
                execution.end();
            }
            return result;
        } catch (RuntimeException | Error failure) {
            VarveException error = execution.failed(failure);
            execution.end();
            if (error.code() == ErrorCode.CONFLICT) {
                cancelCursorsOfTransaction();
                transactions.rollback();
            }
            state = state.withRowCount(-1);
            throw error;
        } finally {
            if (!transactions.isOpen()) {
                cursorsOfTransaction.clear();
            }
        }
    }

    private Statement begin(Statement statement, List<Warning> earlier) {
        if (statement instanceof Show show && show.isAboutWarnings()) {
            warnings.addAll(earlier);
        }
        if (transactions.takeExpiry() && !(statement instanceof TransactionStatement control && control.rollsBack())) {
            throw ErrorCode.CONFLICT.error(
                    "The transaction and its table locks were given up, since the connection was idle for longer than "
                            + Setting.IDLE_TRANSACTION_SECONDS.key() + "; try restarting transaction");
        }
        return statement;
    }

    SessionState state() {
        return state;
    }

    void setState(SessionState next) {
        state = next;
    }

    Transactions transactions() {
        return transactions;
    }

    PreparedStatements prepared() {
        return prepared;
    }

    void opened(Execution cursor) {
        if (transactions.isOpen()) {
            cursorsOfTransaction.add(cursor);
        }
    }

    synchronized void paused(Execution execution) {
        if (running == execution) {
            running = null;
            idleSince = services.clock().instant();
        }
    }

    synchronized void resumed(Execution execution) {
        running = execution;
    }

    synchronized void ended(Execution execution) {
        paused(execution);
        cursorsOfTransaction.remove(execution);
    }

    synchronized void expireIfIdle() {
        if (running == null
                && transactions.holdsAnything()
                && services.settings()
                        .hasExpired(
                                Setting.IDLE_TRANSACTION_SECONDS,
                                idleSince,
                                services.clock().instant())) {
            cancelCursorsOfTransaction();
            transactions.expire();
        }
    }

    void cancelCursorsOfTransaction() {
        cursorsOfTransaction.forEach(
                cursor -> cursor.cancel(ErrorCode.NO_OPEN_CURSOR.error("The cursor was closed by a rollback")));
        cursorsOfTransaction.clear();
    }

    @Override
    public void useDatabase(String name) {
        services.catalog().refreshed();
        outsideStatement().access().requireSight(name);
        state = state.withDatabase(
                Names.isInformationSchema(name)
                        ? Names.INFORMATION_SCHEMA
                        : services.catalog().current().snapshot().database(name).name());
    }

    @Override
    public List<ResultColumn> fields(String table) {
        services.catalog().refreshed();
        StatementContext context = outsideStatement();
        String database = context.databaseOr(null);
        Optional<MemoryTable> system =
                Names.isInformationSchema(database) ? context.systemTable(table) : Optional.empty();
        if (system.isPresent()) {
            return system.get().columns();
        }
        context.access().requireSight(database, table);
        return context
                .snapshot()
                .findView(database, table)
                .map(view -> Shells.of(view, context.columnsOf(view)))
                .orElseGet(() -> context.snapshot().table(database, table))
                .schema()
                .columns()
                .stream()
                .map(column -> new ResultColumn(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        new ResultColumn.Origin(database, table, table, column.name(), false)))
                .toList();
    }

    private StatementContext outsideStatement() {
        return new StatementContext(
                services, sessions, services.catalog()::current, state, new Cancellation(), new ArrayList<>());
    }

    @Override
    public synchronized void reset() {
        prepared.closeAll();
        transactions.abandon();
        warnings = List.of();
        state = SessionState.initial(state.connectionId(), state.account(), state.host(), sessions.globals())
                .withDatabase(state.database())
                .withCollation(loginCollation);
    }

    @Override
    public synchronized void collateBy(Collation collation) {
        loginCollation = collation;
        state = state.withCollation(collation);
    }

    @Override
    public Status status() {
        return new Status(state.variables().isOn(SystemVariable.AUTOCOMMIT), transactions.seemsOpen(), warnings.size());
    }

    @Override
    public Duration idleLimit() {
        return Duration.ofSeconds(
                state.variables().limit(SystemVariable.WAIT_TIMEOUT).orElseThrow());
    }

    @Override
    public void encryptedWith(Encryption used) {
        encryption = used;
    }

    @Override
    public void readsFilesThrough(LocalFiles client) {
        files = client;
    }

    @Override
    public void identifyNext(@Nullable WriteId id) {
        writeId = id;
    }

    @Nullable
    WriteId takeWriteId() {
        WriteId id = writeId;
        writeId = null;
        return id;
    }

    LocalFiles files() {
        return files;
    }

    @Override
    public void cancel() {
        Execution now = running;
        if (now != null) {
            now.cancel(ErrorCode.INTERRUPTED.error("Query execution was interrupted"));
        }
    }

    void disconnect() {
        disconnect.run();
    }

    void kill() {
        cancel();
        disconnect.run();
    }

    Sessions.Activity activity() {
        Execution now = running;
        return new Sessions.Activity(
                state,
                now == null ? null : now.sql(),
                now == null ? idleSince : now.job().start(),
                encryption);
    }

    @Override
    public synchronized void close() {
        sessions.remove(state.connectionId(), this);
        prepared.closeAll();
        transactions.abandon();
    }

    /** Whether the other frontends have given this one up since the connection was made. Its writes may then be of any age. */
    boolean hasLapsed() {
        return !term.equals(services.catalog().pins().term());
    }
}
