package dev.varve.frontend.statement;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection's prepared statements, whether the protocol numbers them or PREPARE names them. Each is only its text and its database: every
 * execution parses it with that execution's values and plans it on that execution's snapshot, through the plan cache.
 */
public final class PreparedStatements {
    private static final int MOST_PARAMETERS = 0xFFFF;

    /** Errors that the NULLs which stand in for parameters can cause, and real values might not. */
    private static final Set<ErrorCode> OF_VALUES =
            Set.of(ErrorCode.WRONG_ARGUMENTS, ErrorCode.WRONG_VALUE, ErrorCode.NOT_SUPPORTED, ErrorCode.INVALID);

    private final StatementParser parser;
    private final Connections connections;
    private final Supplier<SessionState> state;
    private final Set<Text> open = new HashSet<>();
    private final Map<String, Text> named = new HashMap<>();

    public PreparedStatements(StatementParser parser, Connections connections, Supplier<SessionState> state) {
        this.parser = parser;
        this.connections = connections;
        this.state = state;
    }

    /** {@code describe} gives a statement's columns without running it. */
    public Text prepare(String sql, Function<Statement, List<ResultColumn>> describe) {
        return check(sql, describe);
    }

    /** As in MySQL, the name's earlier statement is gone even if this one is wrong. */
    public void prepare(String name, String sql, Function<Statement, List<ResultColumn>> describe) {
        Optional.ofNullable(named.remove(name)).ifPresent(Text::close);
        named.put(name, check(sql, describe));
    }

    public Statement bind(String name, List<Value> parameters) {
        return find(name, "EXECUTE").bind(parameters);
    }

    public String textOf(String name) {
        return find(name, "EXECUTE").sql;
    }

    public @Nullable String databaseOf(String name) {
        return find(name, "EXECUTE").database;
    }

    public void deallocate(String name) {
        find(name, "DEALLOCATE PREPARE").close();
        named.remove(name);
    }

    public void closeAll() {
        List.copyOf(open).forEach(Text::close);
        named.clear();
    }

    private Text find(String name, String use) {
        Text text = named.get(name);
        if (text == null) {
            throw ErrorCode.UNKNOWN_STATEMENT.error(
                    "Unknown prepared statement handler (" + name + ") given to " + use);
        }
        return text;
    }

    private Text check(String sql, Function<Statement, List<ResultColumn>> describe) {
        int parameters = parser.countParameters(sql);
        if (parameters > MOST_PARAMETERS) {
            throw ErrorCode.TOO_MANY_PARAMETERS.error("Prepared statement contains too many placeholders");
        }
        Statement statement = parser.parse(sql, Collections.nCopies(parameters, Value.NULL));
        if (statement instanceof SessionStatement.Prepare
                || statement instanceof SessionStatement.Execute
                || statement instanceof SessionStatement.Deallocate) {
            throw ErrorCode.CANNOT_PREPARE.error(
                    "This command is not supported in the prepared statement protocol yet");
        }
        List<ResultColumn> columns = List.of();
        try {
            columns = describe.apply(statement);
        } catch (VarveException failure) {
            if (parameters == 0 || !OF_VALUES.contains(failure.code())) {
                throw failure;
            }
        }
        connections.reservePrepared();
        Text text = new Text(sql, parameters, columns);
        open.add(text);
        return text;
    }

    /** One prepared statement. */
    public final class Text {
        private final String sql;
        private final @Nullable String database = state.get().database();
        private final int parameterCount;
        private final List<ResultColumn> columns;

        Text(String sql, int parameterCount, List<ResultColumn> columns) {
            this.sql = sql;
            this.parameterCount = parameterCount;
            this.columns = columns;
        }

        public String sql() {
            return sql;
        }

        /** The database that was current when it was prepared. */
        public @Nullable String database() {
            return database;
        }

        public Statement bind(List<Value> parameters) {
            if (parameters.size() != parameterCount) {
                throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to EXECUTE");
            }
            return parser.parse(sql, parameters);
        }

        public int parameterCount() {
            return parameterCount;
        }

        public List<ResultColumn> columns() {
            return columns;
        }

        public void close() {
            if (open.remove(this)) {
                connections.releasePrepared();
            }
        }
    }
}
