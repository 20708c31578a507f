package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.Encryption;
import dev.varve.frontend.base.client.LocalFiles;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.history.StatementText;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.NamedLocks;
import dev.varve.frontend.statement.PreparedStatements;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.statement.system.FieldList;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Script;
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
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection: its variables, transaction, warnings and prepared statements, and the statement that it is running. One
 * thread runs it at a time; others may only look at it, cancel, or end an idle transaction. For that last, whatever starts a
 * statement or touches the transaction outside one holds this object's monitor.
 */
public final class Session implements ClientSession, Connection {

    private Collation loginCollation = Collation.BYTES;
    private final Sessions server;
    private final Runnable disconnect;
    private final String term;
    private final Transactions transactions;
    private final PreparedStatements prepared;
    private final NamedLocks.Holder namedLocks;

    /** Unfinished queries that began inside the open transaction, and so may be reading its uncommitted files. */
    private final Set<Execution> cursorsOfTransaction = new HashSet<>();

    private volatile SessionState state;
    private volatile @Nullable Execution running;
    private volatile List<Warning> warnings = List.of();
    private volatile Instant idleSince;
    private volatile Encryption encryption = Encryption.NONE;
    private volatile @Nullable Cancellation whole;
    private LocalFiles files = LocalFiles.NONE;
    private @Nullable WriteId writeId;
    private Pins.@Nullable Writer writer;

    Session(Sessions server, SessionState state, Runnable disconnect) {
        this.server = server;
        this.state = state;
        this.disconnect = disconnect;
        this.term = server.catalog.pins().term();
        this.transactions = server.transactions.get();
        this.prepared = new PreparedStatements(server.parser, server.connections, this::state);
        this.namedLocks = server.namedLocks.new Holder(state.connectionId());
        this.idleSince = server.clock.instant();
    }

    @Override
    public Iterator<Result> execute(String sql, boolean allowMany) {
        Script statements = server.parser.parse(sql, allowMany);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return statements.hasNext();
            }

            @Override
            public Result next() {
                return run(
                        new StatementText(sql, statements.position()),
                        sql.length(),
                        null,
                        () -> new Parsed(statements.next(), statements.lastText()));
            }
        };
    }

    @Override
    public Prepared prepare(String sql) {
        Execution execution = server.executions.begin(this, new StatementText(sql), new ArrayList<>());
        execution.operation().forget();
        resumed(execution);
        try {
            execution.catchUp();
            return new OverProtocol(
                    execution.withRoom(sql.length(), () -> prepared.prepare(sql, execution::describe)), this);
        } catch (VarveException failure) {
            warnings = List.of(Warning.of(Warning.Level.ERROR, failure));
            throw failure;
        } finally {
            execution.end();
        }
    }

    private record Parsed(Statement statement, String sql) {}

    /** Parses and runs one statement. If it gives rows, it ends when they are closed. {@code preparedIn} is null for the current database. */
    private Result run(StatementText text, int length, @Nullable String preparedIn, Supplier<Parsed> parser) {
        server.connections.countStatement();
        List<Warning> earlier = warnings;
        state = state.withCountsOf(earlier);
        warnings = new ArrayList<>();
        Execution execution = server.executions.begin(this, text, warnings);
        if (preparedIn != null) {
            execution.adjust(seen -> seen.withDatabase(preparedIn));
        }
        resumed(execution);
        try {
            Result result = execution.withRoom(length, () -> {
                Parsed parsed = parser.get();
                return execution.start(begin(parsed.statement(), earlier), parsed.sql());
            });
            state = state.withRowCount(result instanceof Result.Done done ? done.affectedRows() : -1);
            if (result instanceof Result.Done done) {
                state = done.insertId().remembered()
                        ? state.withLastInsertId(done.insertId().value())
                        : state;
                execution.operation().countRowsWith(done::affectedRows);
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

    @Override
    public SessionState state() {
        return state;
    }

    @Override
    public void setState(SessionState next) {
        state = next;
    }

    @Override
    public Transactions transactions() {
        return transactions;
    }

    @Override
    public PreparedStatements prepared() {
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
            idleSince = server.clock.instant();
        }
    }

    synchronized void resumed(Execution execution) {
        running = execution;
        Optional.ofNullable(whole).flatMap(Cancellation::reason).ifPresent(execution::cancel);
    }

    /** For a job. The running statement and all later ones fail once this is cancelled. */
    void cancelWith(Cancellation cancellation) {
        whole = cancellation;
        cancellation.signal().whenComplete((never, reason) -> Optional.ofNullable(running)
                .ifPresent(execution -> execution.cancel(VarveException.from(reason))));
    }

    synchronized void ended(Execution execution) {
        paused(execution);
        cursorsOfTransaction.remove(execution);
    }

    @Override
    public synchronized void expireIfIdle(Predicate<Instant> tooLongAgo) {
        if (running == null && transactions.holdsAnything() && tooLongAgo.test(idleSince)) {
            cancelCursorsOfTransaction();
            transactions.expire();
        }
    }

    @Override
    public void cancelCursorsOfTransaction() {
        cursorsOfTransaction.forEach(
                cursor -> cursor.cancel(ErrorCode.NO_OPEN_CURSOR.error("The cursor was closed by a rollback")));
        cursorsOfTransaction.clear();
    }

    @Override
    public void useDatabase(String name) {
        server.catalog.refreshed();
        server.executions.requests.view(server.catalog::current, state).access().requireSight(name);
        state = state.withDatabase(
                Names.isInformationSchema(name)
                        ? Names.INFORMATION_SCHEMA
                        : server.catalog.current().snapshot().database(name).name());
    }

    @Override
    public List<ResultColumn> fields(String table) {
        server.catalog.refreshed();
        return FieldList.of(
                table,
                server.parser.planner(),
                server.executions.requests.of(server.catalog::current, state, new Cancellation(), new ArrayList<>()));
    }

    @Override
    public synchronized void reset() {
        letGo();
        prepared.closeAll();
        transactions.abandon();
        warnings = List.of();
        state = SessionState.initial(
                        state.connectionId(), state.account(), state.host(), server.globals.startOf(state.account()))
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

    @Override
    public LocalFiles files() {
        return files;
    }

    @Override
    public void cancel() {
        Execution now = running;
        if (now != null) {
            now.cancel(ErrorCode.INTERRUPTED.error("Query execution was interrupted"));
        }
    }

    @Override
    public void disconnect() {
        disconnect.run();
    }

    @Override
    public Activity activity() {
        Execution now = running;
        return new Activity(
                state,
                now == null ? null : now.sql(),
                now == null ? idleSince : now.operation().start(),
                encryption);
    }

    @Override
    public synchronized void close() {
        server.connections.remove(this);
        letGo();
        prepared.closeAll();
        transactions.abandon();
    }

    @Override
    public boolean servesJob() {
        return whole != null;
    }

    @Override
    public boolean hasLapsed() {
        return !term.equals(server.catalog.pins().term());
    }

    private record OverProtocol(PreparedStatements.Text text, Session session) implements Prepared {
        @Override
        public int parameterCount() {
            return text.parameterCount();
        }

        @Override
        public List<ResultColumn> columns() {
            return text.columns();
        }

        @Override
        public Result execute(List<Value> parameters) {
            return session.run(
                    new StatementText(text.sql()),
                    text.sql().length(),
                    text.database(),
                    () -> new Parsed(text.bind(parameters), text.sql()));
        }

        @Override
        public void close() {
            text.close();
        }
    }

    @Override
    public NamedLocks.Holder namedLocks() {
        return namedLocks;
    }

    @Override
    public synchronized String writerId() {
        if (writer == null) {
            writer = server.catalog.pins().writer();
        }
        return writer.id();
    }

    /** Of its named locks and its temporary tables. */
    private void letGo() {
        namedLocks.releaseAll();
        Optional.ofNullable(writer).ifPresent(Pins.Writer::close);
        writer = null;
    }
}
