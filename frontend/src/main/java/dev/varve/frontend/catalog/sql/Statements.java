package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs SQL on one connection, preparing each text once. */
final class Statements implements AutoCloseable {
    interface RowHandler<E extends Exception> {
        void handle(ResultSet row) throws SQLException, E;
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private static final int MOST_WAITING = 256;

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final Set<PreparedStatement> batches = new LinkedHashSet<>();
    private long added;

    Statements(Connection connection) {
        this.connection = connection;
    }

    boolean isOn(Connection other) {
        return connection.equals(other);
    }

    static VarveException failed(String verb, Exception cause) {
        return ErrorCode.STORAGE_FAILURE.error("Cannot " + verb + " the catalog: " + reason(cause), cause);
    }

    static String reason(Exception failure) {
        return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    }

    int update(String sql, @Nullable Object... parameters) throws SQLException {
        flush();
        return prepare(sql, parameters).executeUpdate();
    }

    /**
     * Adds a row together with the others of its table: before the next statement of another kind, or at {@link #flush}. Each table must
     * have only one such text, since only the rows of one text keep their order.
     */
    void add(String sql, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = prepare(sql, parameters);
        statement.addBatch();
        batches.add(statement);
        if (++added % MOST_WAITING == 0) {
            flush();
        }
    }

    void flush() throws SQLException {
        List<PreparedStatement> waiting = List.copyOf(batches);
        batches.clear();
        for (PreparedStatement batch : waiting) {
            batch.executeBatch();
        }
    }

    <E extends Exception> void each(String sql, RowHandler<E> handler, Object... parameters) throws SQLException, E {
        flush();
        try (ResultSet rows = prepare(sql, parameters).executeQuery()) {
            while (rows.next()) {
                handler.handle(rows);
            }
        }
    }

    <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
        List<T> rows = new ArrayList<>();
        each(sql, row -> rows.add(reader.read(row)), parameters);
        return rows;
    }

    private PreparedStatement prepare(String sql, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        for (PreparedStatement statement : prepared.values()) {
            statement.close();
        }
    }
}
