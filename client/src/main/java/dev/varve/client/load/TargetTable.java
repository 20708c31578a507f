package dev.varve.client.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.ColumnType;
import dev.varve.client.TableName;
import dev.varve.client.read.Cell;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table that is loaded, as the server describes it. */
record TargetTable(Connection connection, TableName name) {
    private static final Set<Integer> NO_SUCH_DATABASE_OR_TABLE = Set.of(1049, 1146);

    /** None if there is no such table. */
    List<TargetColumn> columns() throws SQLException {
        String now = strings("SELECT CAST(NOW(6) AS CHAR)").get(0);
        // A bare DATETIME may keep microseconds, which SHOW COLUMNS does not tell.
        List<String> keepMicros = strings(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
                        + " AND data_type = 'datetime' AND datetime_precision = 6",
                name.database(),
                name.table());
        List<TargetColumn> columns = new ArrayList<>();
        try (Statement statement = statement();
                ResultSet rows = statement.executeQuery("SHOW COLUMNS FROM " + name.sql())) {
            while (rows.next()) {
                ColumnType type = ColumnType.parse(
                        keepMicros.contains(rows.getString("Field")) ? "DATETIME(6)" : rows.getString("Type"));
                String given = rows.getString("Default");
                if (rows.getString("Extra").contains("DEFAULT_GENERATED")) {
                    given = now.substring(
                            0,
                            type.kind() == ColumnType.Kind.DATE
                                    ? now.indexOf(' ')
                                    : now.indexOf('.') + (type.scale() == 0 ? 0 : 1 + type.scale()));
                }
                columns.add(new TargetColumn(
                        rows.getString("Field"),
                        type,
                        rows.getString("Null").equals("YES"),
                        given == null ? Cell.NULL : defaultCell(type, given),
                        rows.getString("Key").equals("PRI")));
            }
        } catch (SQLException failure) {
            if (!NO_SUCH_DATABASE_OR_TABLE.contains(failure.getErrorCode())) {
                throw failure;
            }
        }
        return columns;
    }

    /** The server shows a binary default as text, with a replacement character for bytes that are none. */
    private static @Nullable Cell defaultCell(ColumnType type, String shown) {
        if (type.kind() == ColumnType.Kind.BINARY) {
            return shown.contains("\uFFFD")
                    ? null
                    : new Cell(Cell.Kind.BYTES, HexFormat.of().formatHex(shown.getBytes(UTF_8)));
        }
        return new Cell(type.kind().isNumber() ? Cell.Kind.NUMBER : Cell.Kind.STRING, shown);
    }

    Set<String> partitions() throws SQLException {
        return new HashSet<>(strings(
                "SELECT partition_name FROM information_schema.partitions WHERE table_schema = ? AND table_name = ? AND partition_name IS NOT NULL",
                name.database(),
                name.table()));
    }

    /** Makes the database too, if it is missing. */
    void create(String definition) throws SQLException {
        if (strings("SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?", name.database())
                .isEmpty()) {
            run("CREATE DATABASE IF NOT EXISTS " + TableName.identifier(name.database()));
        }
        run(definition);
    }

    /** Takes back a table that was made for a load that failed, unless someone has written to it. */
    void dropIfEmpty() throws SQLException {
        if (strings("SELECT 1 FROM " + name.sql() + " LIMIT 1").isEmpty()) {
            run("DROP TABLE " + name.sql());
        }
    }

    /** One that leaves braces in names alone. */
    Statement statement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = statement()) {
            statement.execute(sql);
        }
    }

    private List<String> strings(String query, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }
}
