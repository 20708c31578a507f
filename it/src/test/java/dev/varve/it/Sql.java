package dev.varve.it;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A JDBC connection, with results as text. */
public record Sql(Connection connection) implements AutoCloseable {
    public void run(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public List<List<String>> rows(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(result.getString(column), "NULL"));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** Each row as its cells joined by spaces. */
    public List<String> lines(String query) throws SQLException {
        return rows(query).stream().map(row -> String.join(" ", row)).toList();
    }

    public long number(String query) throws SQLException {
        return Long.parseLong(rows(query).get(0).get(0));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
