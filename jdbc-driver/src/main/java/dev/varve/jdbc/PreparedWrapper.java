package dev.varve.jdbc;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.ClientPreparedStatement;
import com.mysql.cj.jdbc.ServerPreparedStatement;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A prepared statement. It keeps its parameters itself, to encode them for a load or to bind them on any connection. */
final class PreparedWrapper extends StatementWrapper {
    private final SqlText sql;
    private final @Nullable Parameter[] parameters;
    private final boolean preparedByServer;
    private @Nullable InsertBatch inserts;
    private boolean examined;

    PreparedWrapper(ConnectionWrapper owner, Call creation) throws SQLException {
        super(owner, creation, PreparedStatement.class);
        sql = read(creation.required(0, String.class));
        ClientPreparedStatement prepared = (ClientPreparedStatement) link.local(this::target);
        parameters = new Parameter[prepared.getQueryBindings().getBindValues().length];
        preparedByServer = prepared instanceof ServerPreparedStatement;
    }

    @Override
    @Nullable
    Object handle(Call call) throws SQLException {
        if (call.method().getDeclaringClass() != PreparedStatement.class) {
            if (inserts != null && call.name().equals("addBatch")) {
                checkOpen();
                if (!inserts.isEmpty()) {
                    throw Errors.notSupported("SQL text in the batch of a prepared INSERT");
                }
            }
            return super.handle(call);
        }
        checkOpen();
        if (call.count() > 0) {
            set(call);
            return null;
        }
        switch (call.name()) {
            case "addBatch" -> addBatch();
            case "clearParameters" -> Arrays.fill(parameters, null);
            case "getMetaData", "getParameterMetaData" -> {
                return super.handle(call);
            }
            default -> {
                return execute(parameters, call::on);
            }
        }
        return null;
    }

    private void set(Call setter) throws SQLException {
        int index = setter.required(0, Integer.class);
        if (index < 1 || index > parameters.length) {
            throw Errors.misuse(
                    "Parameter index out of range (" + index + " is not from 1 to " + parameters.length + ").");
        }
        Parameter parameter = Parameter.of(setter);
        if (!parameter.isUsual()) {
            // Connector/J may refuse it, and should do so now.
            link.local(on -> parameter.bind(target(on), index));
        }
        parameters[index - 1] = parameter;
    }

    private Object execute(@Nullable Parameter[] values, Run run) throws SQLException {
        Parameter first = values.length == 0 ? null : values[0];
        return execute(sql, first == null ? null : first.value(), statement -> {
            ((PreparedStatement) statement).clearParameters();
            for (int i = 0; i < values.length; i++) {
                Parameter value = values[i];
                if (value != null) {
                    value.bind(statement, i + 1);
                }
            }
            return run.on(statement);
        });
    }

    private Parameter parameter(int index) throws SQLException {
        Parameter parameter = parameters[index];
        if (parameter == null) {
            throw new SQLException("No value specified for parameter " + (index + 1), "07001");
        }
        return parameter;
    }

    private void addBatch() throws SQLException {
        if (!examined) {
            examined = true;
            InsertText insert = InsertText.of(sql).orElse(null);
            if (insert != null
                    && parameters.length > 0
                    && insert.parameters() == parameters.length
                    && (insert.isPlain() || isOn(PropertyKey.rewriteBatchedStatements))) {
                inserts = new InsertBatch(insert, new RowEncoder(link, parameters.length, preparedByServer));
            }
        }
        if (inserts != null && batch.isEmpty()) {
            RowEncoder row = inserts.beginRow();
            for (int i = 0; i < parameters.length; i++) {
                row.add(parameter(i));
            }
            inserts.endRow();
            return;
        }
        Parameter[] values = new Parameter[parameters.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = parameter(i).frozen();
        }
        batch.add(() -> (Long) execute(values, statement -> ((PreparedStatement) statement).executeLargeUpdate()));
    }

    @Override
    long[] executeBatch() throws SQLException {
        return inserts == null || inserts.isEmpty()
                ? super.executeBatch()
                : inserts.execute(owner.loader(), this::standIn);
    }

    @Override
    void clearBatch() throws SQLException {
        super.clearBatch();
        if (inserts != null) {
            inserts.clear();
        }
    }

    @Override
    public String toString() {
        return "Varve prepared statement: " + sql.text();
    }
}
