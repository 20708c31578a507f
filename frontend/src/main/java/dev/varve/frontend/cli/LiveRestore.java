package dev.varve.frontend.cli;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.jdbc.JdbcStatement;
import dev.varve.api.ErrorCode;
import dev.varve.api.table.Rowset;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.ServerOptions;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.backup.Holding;
import dev.varve.frontend.job.backup.Parcel;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.node.store.Disk;
import dev.varve.node.store.OfflineStore;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The part of {@code varve restore} that sends one table or database of a backup to a running server. */
final class LiveRestore {
    @Option(names = "--table", paramLabel = "DB.TABLE", description = "Restore only this table, into a running server.")
    private @Nullable String table;

    @Option(names = "--database", paramLabel = "DB", description = "Restore only this database, into a running server.")
    private @Nullable String database;

    @Option(
            names = "--as",
            paramLabel = "NAME",
            description = "Its new name: DB.TABLE or TABLE for a table, DB for a database.")
    private @Nullable String as;

    @Option(names = "--skip-foreign-keys", description = "Restore the table or database without its foreign keys.")
    private boolean skipForeignKeys;

    @Mixin
    private ServerOptions server = new ServerOptions();

    boolean isWanted() {
        return table != null || database != null;
    }

    void run(Path from, PrintWriter out) throws IOException, SQLException {
        if (table != null && database != null) {
            throw new Failure("Give either --table or --database");
        }
        try (BackupFolder backup = BackupFolder.lockToRead(from)) {
            CatalogState state = backup.catalog().state();
            if (table != null) {
                restoreTable(table, state, backup.files(), out);
            } else {
                restoreDatabase(requireNonNull(database), state, backup.files(), out);
            }
        } finally {
            out.flush();
        }
    }

    private void restoreTable(String given, CatalogState state, OfflineStore files, PrintWriter out)
            throws IOException, SQLException {
        List<String> name = parts(given, "--table", 2, 2);
        Table source = state.snapshot()
                .findTable(name.get(0), name.get(1))
                .orElseThrow(() -> new Failure("The backup has no table " + Failure.quote(given)));
        List<String> target = as == null ? name : parts(as, "--as", 1, 2);
        String into = target.size() == 2 ? target.get(0) : source.database();
        String named = target.get(target.size() - 1);
        Database alone = Database.empty(
                        state.snapshot().database(source.database()).id(), source.database())
                .with(source);
        send("TABLE " + DdlPrinter.name(into) + "." + DdlPrinter.name(named), alone, List.of(), state, files, out);
        out.println(Failure.printable("Restored the table " + into + "." + named + "."));
    }

    private void restoreDatabase(String given, CatalogState state, OfflineStore files, PrintWriter out)
            throws IOException, SQLException {
        Database source = state.snapshot()
                .databases()
                .get(parts(given, "--database", 1, 1).get(0));
        if (source == null) {
            throw new Failure("The backup has no database " + Failure.quote(given));
        }
        String named = as == null ? source.name() : parts(as, "--as", 1, 1).get(0);
        List<UserJob> jobs = state.jobs().byId().values().stream()
                .filter(job -> job.databaseId() == source.id() && job.state() != UserJob.State.STOPPED)
                .toList();
        send(
                "DATABASE " + DdlPrinter.name(named),
                source,
                jobs.stream().filter(job -> job.task() instanceof ScheduledSql).toList(),
                state,
                files,
                out);
        out.println(Failure.printable("Restored the database " + named + ", with "
                + Progress.count(source.tables().size(), "table") + " and "
                + Progress.count(source.views().size(), "view") + "."));
        for (UserJob job : jobs) {
            if (!(job.task() instanceof ScheduledSql)) {
                out.println(Failure.printable("Warning: the routine load or pipe " + job.name() + " is not restored."));
            } else if (job.state() == UserJob.State.RUNNING) {
                out.println(pauseWarning(named, job));
            }
        }
        for (View view : source.views().values()) {
            if (!named.equals(source.name()) && qualifiesWith(view.sql(), source.name())) {
                out.println(Failure.printable("Warning: the view " + named + "." + view.name() + " names the database "
                        + source.name() + ", and still reads from it."));
            }
        }
    }

    static String pauseWarning(String database, UserJob job) {
        return Failure.printable(
                "Warning: the scheduled SQL " + database + "." + job.name() + " is paused. To let it run: ALTER TASK "
                        + DdlPrinter.name(database) + "." + DdlPrinter.name(job.name()) + " RESUME");
    }

    private void send(
            String target,
            Database source,
            List<UserJob> scheduled,
            CatalogState state,
            OfflineStore files,
            PrintWriter out)
            throws IOException, SQLException {
        Parcel parcel = Parcel.of(skipForeignKeys ? withoutForeignKeys(source) : source, scheduled, state);
        // The server verifies the checksums, but a wrong size would shift every later file.
        for (Holding held : parcel.files().values()) {
            files.visibleDamage(
                            (Rowset.Parquet) held.rowset().data(), held.rowset().bytes())
                    .ifPresent(damage -> {
                        throw new Failure("The backup's " + held.describe() + " " + damage);
                    });
        }
        try (InputStream bytes = parcel.open(file -> open(files.resolve(file)));
                Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(bytes);
            statement.execute("RESTORE LOCAL " + target);
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                out.println(Failure.printable("Warning: " + warning.getMessage()));
            }
        } catch (SQLException failure) {
            throw new Failure(Failure.reason(failure) + advice(failure), failure);
        }
    }

    private static String advice(SQLException failure) {
        int code = failure.getErrorCode();
        if (code == ErrorCode.TABLE_EXISTS.number() || code == ErrorCode.DATABASE_EXISTS.number()) {
            return "; choose another name with --as";
        }
        return code == ErrorCode.UNKNOWN_PARENT_TABLE.number() || code == ErrorCode.NO_REFERENCED_ROW.number()
                ? "; restore the parent first, or give --skip-foreign-keys"
                : "";
    }

    private static Database withoutForeignKeys(Database source) {
        Database result = source;
        for (Table each : source.tables().values()) {
            result = result.with(each.with(each.definition()
                    .withConstraints(each.definition().constraints().stream()
                            .filter(rule -> !(rule instanceof Constraint.ForeignKey))
                            .toList())));
        }
        return result;
    }

    /** The parts of a name, which dots divide. One that has a dot of its own stands in backticks, as in SQL. */
    private static List<String> parts(String name, String option, int fewest, int most) {
        String part = "(`(?:[^`]|``)+`|[^.`]+)";
        Matcher found = Pattern.compile(part + "(?:\\." + part + ")?").matcher(name);
        List<String> parts = !found.matches()
                ? List.of()
                : Stream.of(found.group(1), found.group(2))
                        .filter(Objects::nonNull)
                        .map(each -> each.startsWith("`")
                                ? each.substring(1, each.length() - 1).replace("``", "`")
                                : each)
                        .toList();
        if (parts.size() < fewest || parts.size() > most) {
            throw new Failure(option + " takes " + (most == 1 ? "a database's name" : "DB.TABLE") + ", not "
                    + Failure.quote(name) + "; put a name that has a dot in backticks");
        }
        return parts;
    }

    private static boolean qualifiesWith(String sql, String database) {
        Tokenizer tokens = new Tokenizer(sql);
        boolean follows = false;
        while (tokens.next() != TokenKind.END) {
            if (follows && tokens.text().equals(".")) {
                return true;
            }
            follows = tokens.text().equals(database) || tokens.text().equals(DdlPrinter.name(database));
        }
        return false;
    }

    private static InputStream open(Path file) {
        try {
            return Files.newInputStream(file);
        } catch (IOException cause) {
            throw Disk.failure("read", file, cause);
        }
    }
}
