package dev.varve.frontend.catalog.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs SQL on one connection, preparing each text once. */
final class Statements implements AutoCloseable {
    interface RowHandler<E extends Exception> {
        void handle(ResultSet row) throws SQLException, E;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    Statements(Connection connection) {
        this.connection = connection;
    }

    boolean isOn(Connection other) {
        return connection.equals(other);
    }

    int update(String sql, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = prepare(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement.executeUpdate();
    }

    <E extends Exception> void each(String sql, RowHandler<E> handler) throws SQLException, E {
        try (ResultSet rows = prepare(sql).executeQuery()) {
            while (rows.next()) {
                handler.handle(rows);
            }
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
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
