package dev.varve.client.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.ColumnType;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import dev.varve.client.read.Cell;
import java.math.BigInteger;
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
record TargetTable(Session session, TableName name) {
    private static final Set<Integer> NO_SUCH_DATABASE_OR_TABLE = Set.of(1049, 1146);

    /** None if there is no such table. */
    List<TargetColumn> columns() throws SQLException {
        String now = session.strings("SELECT CAST(NOW(6) AS CHAR)").get(0);
        // A bare DATETIME may keep microseconds, which SHOW COLUMNS does not tell.
        List<String> keepMicros = session.strings(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
                        + " AND data_type = 'datetime' AND datetime_precision = 6",
                name.database(),
                name.table());
        List<TargetColumn> columns = new ArrayList<>();
        try (Statement statement = session.statement();
                ResultSet rows = statement.executeQuery("SHOW COLUMNS FROM " + name.sql())) {
            while (rows.next()) {
                ColumnType type = ColumnType.shown(
                        keepMicros.contains(rows.getString("Field")) ? "DATETIME(6)" : rows.getString("Type"));
                String given = rows.getString("Default");
                boolean computed = rows.getString("Extra").contains("DEFAULT_GENERATED");
                if (computed && given.matches("CURRENT_\\w+(\\(\\d\\))?")) {
                    computed = false;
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
                        given == null ? Cell.NULL : computed ? null : defaultCell(type, given),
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
        if (type.isBit()) {
            return new Cell(Cell.Kind.NUMBER, new BigInteger(shown.replaceAll("[b']", ""), 2).toString());
        } else if (type.kind() == ColumnType.Kind.BINARY) {
            return shown.contains("\uFFFD")
                    ? null
                    : new Cell(Cell.Kind.BYTES, HexFormat.of().formatHex(shown.getBytes(UTF_8)));
        }
        return new Cell(type.kind().isNumber() ? Cell.Kind.NUMBER : Cell.Kind.STRING, shown);
    }

    Set<String> partitions() throws SQLException {
        return new HashSet<>(session.strings(
                "SELECT partition_name FROM information_schema.partitions WHERE table_schema = ? AND table_name = ? AND partition_name IS NOT NULL",
                name.database(),
                name.table()));
    }

    /** Makes the database too, if it is missing. */
    void create(String definition) throws SQLException {
        session.createDatabaseIfMissing(name.database());
        session.run(definition);
    }

    /** Takes back a table that was made for a load that failed, unless someone has written to it. */
    void dropIfEmpty() throws SQLException {
        if (session.strings("SELECT 1 FROM " + name.sql() + " LIMIT 1").isEmpty()) {
            session.run("DROP TABLE " + name.sql());
        }
    }
}
