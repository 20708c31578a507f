package dev.varve.client;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** SQL on a connection, with results as text. */
public record Session(Connection connection) {
    /** One that leaves braces in names alone. */
    public Statement statement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    /** Returns the statement's warnings. */
    public List<String> run(String sql) throws SQLException {
        try (Statement statement = statement()) {
            statement.execute(sql);
            return warnings(statement);
        }
    }

    public static List<String> warnings(Statement statement) throws SQLException {
        List<String> warnings = new ArrayList<>();
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            warnings.add(Failure.reason(warning));
        }
        return warnings;
    }

    /** Returns the number of rows that matched. */
    public int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bound(statement, parameters).executeUpdate();
        }
    }

    /** NULL reads as the empty string. */
    public List<List<String>> rows(String query, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet result = bound(statement, parameters).executeQuery()) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(Objects.toString(result.getString(column), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** The first column. */
    public List<String> strings(String query, Object... parameters) throws SQLException {
        return rows(query, parameters).stream().map(row -> row.get(0)).toList();
    }

    public boolean hasDatabase(String name) throws SQLException {
        return !strings("SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?", name)
                .isEmpty();
    }

    /** An account that may use a database need not be one that may make it. */
    public void createDatabaseIfMissing(String name) throws SQLException {
        createDatabaseIfMissing(name, "");
    }

    /** {@code options} is SQL that follows the name. */
    public void createDatabaseIfMissing(String name, String options) throws SQLException {
        if (!hasDatabase(name)) {
            run("CREATE DATABASE IF NOT EXISTS " + TableName.identifier(name) + options);
        }
    }

    /** With its views. */
    public List<String> tables(String database) throws SQLException {
        return strings("SELECT table_name FROM information_schema.tables WHERE table_schema = ?", database);
    }

    private static PreparedStatement bound(PreparedStatement statement, Object... parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
