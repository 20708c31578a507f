package dev.varve.client.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.StatementImpl;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.ServerOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection, and prints their results, warnings and errors. */
final class Shell {
    private static final int LOST_CONNECTION = 2013;

    /**
     * How results are printed.
     *
     * @param interactive whether each statement is followed by its row count and time
     */
    record Style(boolean grid, boolean header, boolean interactive) {}

    private final ServerOptions server;
    private final JdbcConnection connection;
    private final long connectionId;
    private final Style style;
    private final OutputStream out;
    private final PrintWriter errors;
    private volatile boolean cancelled;

    Shell(ServerOptions server, JdbcConnection connection, Style style, OutputStream out, PrintWriter errors) {
        this.server = server;
        this.connection = connection;
        this.connectionId = connection.getId();
        this.style = style;
        this.out = out;
        this.errors = errors;
    }

    /** Runs statements until one fails, and says whether none did. */
    boolean run(Script script) throws IOException {
        cancelled = false;
        for (Script.Entry entry = script.next(); entry != null && !cancelled; entry = script.next()) {
            try {
                run(entry);
            } catch (SQLException failure) {
                out.flush();
                report(failure, entry);
                return false;
            }
        }
        return true;
    }

    boolean isConnected() throws SQLException {
        return !connection.isClosed();
    }

    /** Stops the running statement and those after it, from another thread. */
    void cancel() {
        cancelled = true;
        Failure.exitCode(errors, () -> {
            try (Connection other = server.connect();
                    Statement kill = other.createStatement()) {
                kill.execute("KILL QUERY " + connectionId);
            }
        });
    }

    /** If the output fails, the statement is left open: closing a result that is half read would read the rest. */
    private void run(Script.Entry entry) throws SQLException, IOException {
        long start = System.nanoTime();
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(Integer.MIN_VALUE);
        String outcome;
        try {
            outcome = statement.execute(entry.sql()) ? print(statement.getResultSet(), entry) : changes(statement);
        } catch (SQLException failure) {
            statement.close();
            throw failure;
        }
        statement.close();
        if (style.interactive()) {
            out.write(String.format(Locale.ROOT, "%s (%.2f s)%n", outcome, (System.nanoTime() - start) / 1e9)
                    .getBytes(UTF_8));
        }
        out.flush();
        reportWarnings(entry);
    }

    private String print(ResultSet rows, Script.Entry entry) throws SQLException, IOException {
        List<Layout.Column> columns = columns(rows.getMetaData());
        Layout layout = entry.ending() == Script.Ending.VERTICAL
                ? new Layout.Vertical(columns, out)
                : style.grid()
                        ? new Layout.Grid(columns, style.header(), out)
                        : new Layout.Tabs(columns, style.header(), out);
        long count = 0;
        while (rows.next()) {
            // Rows that were on their way at a cancel must still be read.
            if (!cancelled) {
                List<byte @Nullable []> values = new ArrayList<>(columns.size());
                for (int i = 1; i <= columns.size(); i++) {
                    values.add(rows.getBytes(i));
                }
                layout.row(values);
                count++;
            }
        }
        layout.finish();
        return cancelled ? "Cancelled" : Progress.count(count, "row");
    }

    private static List<Layout.Column> columns(ResultSetMetaData result) throws SQLException {
        List<Layout.Column> columns = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            columns.add(new Layout.Column(
                    result.getColumnLabel(i),
                    switch (result.getColumnType(i)) {
                        case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> Layout.Column.Kind.BYTES;
                        case Types.TINYINT,
                                Types.SMALLINT,
                                Types.INTEGER,
                                Types.BIGINT,
                                Types.DECIMAL,
                                Types.REAL,
                                Types.DOUBLE -> Layout.Column.Kind.NUMBER;
                        default -> Layout.Column.Kind.TEXT;
                    }));
        }
        return columns;
    }

    private static String changes(Statement statement) throws SQLException {
        String info = Objects.toString(
                statement.unwrap(StatementImpl.class).getResultSetInternal().getServerInfo(), "");
        return "OK, " + Progress.count(statement.getLargeUpdateCount(), "row") + " affected"
                + (info.isEmpty() ? "" : ". " + Failure.printable(info));
    }

    /** Asks only if there are some, since asking changes what ROW_COUNT() gives. */
    private void reportWarnings(Script.Entry entry) throws SQLException {
        if (((NativeSession) connection.getSession()).getProtocol().getWarningCount() == 0
                || entry.sql().matches("(?is)SHOW\\s+(WARNINGS|ERRORS|COUNT).*")) {
            return;
        }
        try (Statement statement = connection.createStatement();
                ResultSet warnings = statement.executeQuery("SHOW WARNINGS")) {
            while (warnings.next()) {
                report(warnings.getString(1), warnings.getInt(2), entry, warnings.getString(3));
            }
        }
    }

    private void report(SQLException failure, Script.Entry entry) {
        boolean lost = failure.getErrorCode() == 0 && Failure.isLostConnection(failure);
        report(
                "ERROR",
                lost ? LOST_CONNECTION : failure.getErrorCode(),
                entry,
                lost
                        ? Failure.reason(failure)
                        // Connector/J's own addition.
                        : Objects.toString(failure.getMessage(), "").replaceFirst("^Data truncation: ", ""));
    }

    private void report(String level, int number, Script.Entry entry, String message) {
        errors.println(Failure.printable(
                level + " " + number + (style.interactive() ? "" : " at line " + entry.line()) + ": " + message));
        errors.flush();
    }
}
