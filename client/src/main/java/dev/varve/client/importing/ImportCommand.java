package dev.varve.client.importing;

import com.mysql.cj.conf.PropertyKey;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.ServerOptions;
import dev.varve.client.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code varve import}: the tables, rows and views of a database on a running MySQL. */
@Command(
        name = "import",
        description = "Copy a database from a running MySQL. After an interruption, run it again to resume.",
        sortOptions = false,
        footer = "%nVarve's password is read from VARVE_PASSWORD, and MySQL's from VARVE_SOURCE_PASSWORD or the URL.")
public final class ImportCommand implements Callable<Integer> {
    @Option(
            names = "--from",
            required = true,
            paramLabel = "URL",
            description = "Such as jdbc:mysql://host:3306/shop?user=reader.")
    private @Nullable String from;

    @Option(
            names = "--database",
            paramLabel = "DB",
            description = "The database in Varve, and in MySQL if the URL names none. It is made if missing.")
    private @Nullable String database;

    @Mixin
    private Choices choices = new Choices();

    @Option(
            names = "--copy-again",
            description = "With --follow, replace every table by a new copy, and follow from there.")
    private boolean copiesAgain;

    @Option(names = "--dry-run", description = "Print the DDL and what cannot be copied, and copy nothing.")
    private boolean dryRun;

    @Option(
            names = "--skip-refused",
            description = "Leave out the tables and views that cannot be copied, and copy the rest.")
    private boolean skipsRefused;

    @Option(
            names = "--chunk-rows",
            paramLabel = "N",
            description = "The rows of one commit, which is what an interruption can cost.")
    private int chunkRows = 1_000_000;

    @Mixin
    private ServerOptions server = new ServerOptions();

    /** picocli would print these, and one may be part of the URL. */
    @Unmatched
    private @Nullable List<String> unknown;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        CommandLine line = Objects.requireNonNull(spec).commandLine();
        Report report = new Report(line.getOut(), line.getErr());
        return Failure.exitCode(line.getErr(), () -> {
            check();
            SourceUrl url = new SourceUrl(Objects.requireNonNull(from), database);
            String into = Objects.requireNonNullElse(database, url.database());
            if (choices.follows && !dryRun) {
                new Follower(new FollowOptions(url, into, choices, skipsRefused, chunkRows), this::connect, report)
                        .run(copiesAgain);
                return;
            }
            try (Connection connection = connect();
                    Source source = new Source(url)) {
                if (choices.follows) {
                    new SourceServer(source).requireRowLog();
                    source.renew();
                }
                run(source, new Target(new Session(connection), into), report);
            }
        });
    }

    private Connection connect() throws SQLException {
        return server.connect(properties -> properties.put(PropertyKey.useServerPrepStmts, "false"));
    }

    private void check() {
        if (unknown != null && !unknown.isEmpty()) {
            String first = unknown.get(0).split("=", -1)[0];
            throw new Failure(
                    (first.matches("--[a-z-]+") ? "There is no option " + first : "An argument belongs to no option")
                            + "; see varve import --help");
        } else if (chunkRows < 1) {
            throw new Failure("--chunk-rows must be at least 1");
        } else if (copiesAgain && !choices.follows) {
            throw new Failure("--copy-again needs --follow");
        }
    }

    private void run(Source source, Target target, Report report) throws SQLException {
        target.prepare();
        Findings findings = new Findings();
        Staging staging = new Staging(target);
        Plan plan = new Trial(target, findings)
                .accepted(new Survey(source, choices, findings).plan(), staging.published(), Set.of());
        if (dryRun) {
            plan.tables().forEach(table -> report.statement(table.definition().create(table.name())));
            plan.views().forEach(view -> report.statement(view.create()));
        }
        findings.lines().forEach(report::note);
        if (findings.refused() > 0 && !skipsRefused) {
            throw new Failure("Nothing was copied, because of what is listed above; --skip-refused copies the rest");
        } else if (dryRun) {
            return;
        }
        try {
            long rows = copy(plan, source, staging, report);
            report.result(
                    "Imported " + Progress.count(plan.tables().size(), "table") + " with " + Progress.count(rows, "row")
                            + " and " + Progress.count(plan.views().size(), "view") + " into " + target.database()
                            + (findings.refused() == 0 ? "" : "; left out " + findings.refused()));
        } catch (Failure | SQLException failure) {
            report.note(
                    "What was copied is kept in the database " + staging.name() + "; another run resumes from there");
            throw failure;
        }
    }

    private long copy(Plan plan, Source source, Staging staging, Report report) throws SQLException {
        staging.claim();
        long rows = 0;
        for (SourceTable table : plan.tables()) {
            long copied = new TableCopy(table, source, staging, report).run(chunkRows);
            report.result(table.name() + ": " + Progress.count(copied, "row") + ", as in MySQL");
            rows += copied;
        }
        staging.finish(plan);
        staging.publish(plan, List.of());
        if (!staging.dropIfDone()) {
            report.note("The database " + staging.name()
                    + " still holds tables of an unfinished import; drop it to give them up");
        }
        return rows;
    }
}
