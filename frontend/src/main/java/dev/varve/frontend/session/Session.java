package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Names;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.system.ShowStatement;
import dev.varve.frontend.system.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import dev.varve.optimizer.statement.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection. It gives each statement a pinned snapshot and a way to be cancelled, keeps the transaction, and hands
 * the statement to the code for its kind. One thread runs it at a time; others may only look at it or cancel.
 */
final class Session implements ClientSession {

    private static final Done DONE = new Done(0, "");

    private record Running(String sql, Instant since, Cancellation cancellation) {}

    private final Services services;
    private final Sessions sessions;
    private final Runnable disconnect;
    private final Transactions transactions;
    private volatile SessionState state;
    private volatile @Nullable Running running;

    private volatile List<Warning> warnings = List.of();
    private volatile Instant idleSince;

    Session(Services services, Sessions sessions, SessionState state, Runnable disconnect) {
        this.services = services;
        this.sessions = sessions;
        this.state = state;
        this.disconnect = disconnect;
        this.transactions = new Transactions(services);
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
                return runNext(statements, sql);
            }
        };
    }

    private Result runNext(Iterator<Statement> statements, String sql) {
        Cancellation cancellation = new Cancellation();
        running = new Running(sql, services.clock().instant(), cancellation);
        sessions.countStatement();
        List<Warning> earlier = warnings;
        warnings = new ArrayList<>();
        Execution execution = new Execution(cancellation);
        try {
            Statement statement = statements.next();
            if (statement instanceof Show show
                    && (show.subject() == Show.Subject.WARNINGS || show.subject() == Show.Subject.ERRORS)) {
                warnings = new ArrayList<>(earlier);
            }
            Result result = execution.run(statement);
            state = state.withRowCount(result instanceof Done done ? done.affectedRows() : -1);
            if (result instanceof Done) {
                execution.end();
            }
            return result;
        } catch (RuntimeException | Error failure) {
            execution.end();
            VarveException error = DamagedFiles.explain(
                    VarveException.from(failure), services.catalog().current().snapshot());
            if (error.code() == ErrorCode.CONFLICT) {
                transactions.rollback();
            }
            warnings.add(Warning.of(Warning.Level.ERROR, error));
            state = state.withRowCount(-1);
            throw error;
        }
    }

    /** One statement, from its pin to its last row. */
    private final class Execution implements StatementScope {
        private final Cancellation cancellation;
        private final CompletableFuture<Void> ended = new CompletableFuture<>();
        private Pins.Reader pin = services.catalog().pin();

        Execution(Cancellation cancellation) {
            this.cancellation = cancellation;
        }

        Result run(Statement statement) {
            if (statement instanceof Statement.Select select) {
                limitTime();
                return rows(services.planner()
                        .plan(select.query(), context(), state.variables().limit(SystemVariable.SELECT_LIMIT)));
            } else if (statement instanceof Statement.Assigning assigning) {
                return assign(assigning);
            } else if (statement instanceof Write write) {
                return new WriteStatements(services, transactions, this).run(write);
            } else if (statement instanceof TransactionStatement control) {
                transactions.run(control, this);
            } else if (statement instanceof Statement.Explain explain) {
                List<String> lines = services.planner().explain(explain.query(), context());
                return rows(new QueryPlan.Constant(new TableBuilder<String>()
                        .text("Explain String", line -> line)
                        .build(lines.stream())));
            } else if (statement instanceof Show show) {
                ShowStatement shown = new ShowStatement(show, context(), services, sessions, List.copyOf(warnings));
                return rows(shown.plan(state.variables().limit(SystemVariable.SELECT_LIMIT)));
            } else if (statement instanceof Ddl ddl) {
                return define(ddl);
            } else if (statement instanceof SessionStatement control) {
                control(control);
            }
            return DONE;
        }

        private Result assign(Statement.Assigning statement) {
            limitTime();
            QueryPlan plan = services.planner()
                    .plan(
                            statement.query(),
                            context(),
                            statement.into()
                                    ? OptionalLong.empty()
                                    : state.variables().limit(SystemVariable.SELECT_LIMIT));
            AssigningRows rows = new AssigningRows(
                    rows(plan), statement.variables(), (name, value) -> state = state.withUserVariable(name, value));
            if (!statement.into()) {
                return rows;
            }
            try (rows) {
                if (rows.into()) {
                    return new Done(1, "");
                }
            }
            warnings.add(Warning.of(
                    Warning.Level.WARNING,
                    ErrorCode.NO_DATA.error("No data - zero rows fetched, selected, or processed")));
            return DONE;
        }

        private Rows rows(QueryPlan plan) {
            return new ResultRows(plan, services.cluster(), cancellation, this::end);
        }

        private void limitTime() {
            long millis =
                    state.variables().limit(SystemVariable.MAX_EXECUTION_TIME).orElse(0);
            if (millis > 0) {
                CompletionStage<Void> timed = ended.orTimeout(millis, TimeUnit.MILLISECONDS);
                timed.whenComplete((done, late) -> {
                    if (late != null) {
                        cancellation.cancel(ErrorCode.TIMED_OUT.error(
                                "Query execution was interrupted, maximum statement execution time exceeded"));
                    }
                });
            }
        }

        private Result define(Ddl ddl) {
            long affected = DdlStatements.run(ddl, services, transactions, this);
            if (ddl instanceof Ddl.DropDatabase drop && drop.name().equals(state.database())) {
                state = state.withDatabase(null);
            }
            return new Done(affected, "");
        }

        private void control(SessionStatement statement) {
            if (statement instanceof SessionStatement.SetVariables set) {
                SetStatement changes = new SetStatement(set, state, contextOf(transactions.view(pin.state())));
                SessionState next = changes.applyTo(state);
                if (next.variables().isOn(SystemVariable.AUTOCOMMIT)
                        && !state.variables().isOn(SystemVariable.AUTOCOMMIT)) {
                    transactions.commit();
                }
                changes.globalChanges().forEach(sessions::setGlobal);
                state = next;
            } else if (statement instanceof SessionStatement.Use use) {
                useDatabase(use.database());
            } else if (statement instanceof SessionStatement.SetConfig config) {
                services.settings().set(config.settings());
            } else if (statement instanceof SessionStatement.Kill kill) {
                sessions.kill(kill.connectionId(), kill.queryOnly());
                cancellation.check();
            }
        }

        @Override
        public StatementContext context() {
            return contextOf(transactions.enter(pin.state(), state.variables()));
        }

        @Override
        public StatementContext committed() {
            return contextOf(pin.state());
        }

        private StatementContext contextOf(CatalogState seen) {
            return new StatementContext(services, seen, state, sessions.globals(), cancellation, warnings);
        }

        @Override
        public void repin() {
            pin.close();
            pin = services.catalog().pin();
        }

        void end() {
            pin.close();
            ended.complete(null);
            running = null;
            idleSince = services.clock().instant();
        }
    }

    @Override
    public void useDatabase(String name) {
        state = state.withDatabase(
                Names.isInformationSchema(name)
                        ? Names.INFORMATION_SCHEMA
                        : services.catalog().current().snapshot().database(name).name());
    }

    @Override
    public List<ResultColumn> fields(String table) {
        StatementContext context = new StatementContext(
                services,
                services.catalog().current(),
                state,
                sessions.globals(),
                new Cancellation(),
                new ArrayList<>());
        String database = context.databaseOr(null);
        Optional<MemoryTable> system =
                Names.isInformationSchema(database) ? context.systemTable(table) : Optional.empty();
        if (system.isPresent()) {
            return system.get().columns();
        }
        return context.snapshot().table(database, table).schema().columns().stream()
                .map(column -> new ResultColumn(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        new ResultColumn.Origin(database, table, table, column.name(), false)))
                .toList();
    }

    @Override
    public void reset() {
        transactions.abandon();
        warnings = List.of();
        state = SessionState.initial(state.connectionId(), state.user(), state.host(), sessions.globals())
                .withDatabase(state.database());
    }

    @Override
    public Status status() {
        return new Status(state.variables().isOn(SystemVariable.AUTOCOMMIT), transactions.isOpen(), warnings.size());
    }

    @Override
    public void cancel() {
        Running now = running;
        if (now != null) {
            now.cancellation().cancel(ErrorCode.INTERRUPTED.error("Query execution was interrupted"));
        }
    }

    void kill() {
        cancel();
        disconnect.run();
    }

    Sessions.Activity activity() {
        Running now = running;
        return new Sessions.Activity(state, now == null ? null : now.sql(), now == null ? idleSince : now.since());
    }

    @Override
    public void close() {
        sessions.remove(state.connectionId(), this);
        transactions.abandon();
    }
}
