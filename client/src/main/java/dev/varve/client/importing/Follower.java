package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.Session;
import dev.varve.client.binlog.Binlog;
import dev.varve.client.binlog.Position;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * {@code varve import --follow}: copies a database and keeps it equal, through lost connections, until it is killed or meets
 * something that it cannot follow. All that it needs to go on is in the {@link Ledger}, so each turn begins as a new run would.
 */
final class Follower {
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final FollowOptions options;
    private final Connector connector;
    private final Report report;
    private final String id = UUID.randomUUID().toString();
    private boolean claimed;
    private boolean adopted;

    /** Connects to Varve. */
    interface Connector {
        Connection connect() throws SQLException;
    }

    Follower(FollowOptions options, Connector connector, Report report) {
        this.options = options;
        this.connector = connector;
        this.report = report;
    }

    /** Returns only if its thread is interrupted. */
    void run(boolean copiesAgain) throws SQLException, IOException {
        Duration pause = Duration.ZERO;
        String reported = "";
        try {
            while (true) {
                long start = System.nanoTime();
                try {
                    turn(copiesAgain);
                } catch (Failure | SQLException | IOException failure) {
                    if (!Setbacks.mayPass(failure) || !(claimed || isConflict(failure))) {
                        throw failure;
                    }
                    if (System.nanoTime() - start > LONGEST_PAUSE.toNanos()) {
                        pause = Duration.ZERO;
                        reported = "";
                    }
                    String reason = failure instanceof IOException
                            ? "The binlog's connection failed: " + Failure.rootCause(failure)
                            : Failure.reason(failure);
                    if (!reason.equals(reported)) {
                        report.note(reason + "; trying again");
                    }
                    reported = reason;
                }
                pause = Collections.min(List.of(pause.plusMillis(250), LONGEST_PAUSE));
                Thread.sleep(pause.toMillis());
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean isConflict(Exception failure) {
        return failure instanceof SQLException sql && "40001".equals(sql.getSQLState());
    }

    private void turn(boolean copiesAgain) throws SQLException, IOException, InterruptedException {
        try (Connection connection = connector.connect();
                Source source = new Source(options.url())) {
            Target target = new Target(new Session(connection), options.database());
            Ledger ledger = new Ledger(target, id);
            target.prepare();
            target.session().run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            SourceServer server = new SourceServer(source);
            Following following = new Following(options, target, server, ledger, report);
            if (!claimed) {
                claim(following, source, copiesAgain);
            }
            ledger.resume();
            try {
                server.requireRowLog();
                if (!adopted) {
                    adopt(following, source, copiesAgain);
                }
                requireSameSource(Optional.of(ledger.source()), server);
                follow(following);
            } catch (Failure | SQLException failure) {
                if (!Setbacks.mayPass(failure) && !connection.isClosed()) {
                    ledger.stop(Failure.reason(failure));
                }
                throw failure;
            }
        }
    }

    /** A run that cannot follow does not take over from one that does. */
    private void claim(Following following, Source source, boolean copiesAgain)
            throws SQLException, IOException, InterruptedException {
        SourceServer server = following.server();
        server.requireRowLog();
        server.read(server.end()).close();
        if (!copiesAgain) {
            requireSameSource(following.ledger().followedSource(), server);
        }
        Target target = following.target();
        target.createIfMissing(new Trial(target, new Findings())
                .known(options.choices()
                        .collation(source.rows("SELECT @@collation_database")
                                .get(0)
                                .get(0))));
        following.ledger().claim();
        claimed = true;
    }

    private void requireSameSource(Optional<String> followed, SourceServer server) {
        if (followed.isPresent() && !followed.get().equals(server.identity())) {
            throw new Failure(options.database() + " is a copy of " + followed.get() + ", and this is "
                    + server.identity() + "; give another --database, or --copy-again to replace its tables");
        }
    }

    /** Makes stale what this run's options want otherwise than the last one's. A table that is no longer chosen stays as it is. */
    private void adopt(Following following, Source source, boolean copiesAgain) throws SQLException {
        Ledger ledger = following.ledger();
        Choices choices = options.choices();
        String signature = choices.signature() + options.skipsRefused();
        Map<String, Layout> layouts = ledger.followed();
        Set<String> stale = new TreeSet<>();
        if (copiesAgain) {
            stale.addAll(ledger.names());
        } else if (!signature.equals(ledger.options())) {
            stale.addAll(new Survey(source, choices, new Findings()).chosen());
            stale.removeAll(ledger.made());
            layouts.forEach((name, layout) -> {
                if (!choices.includes(name) || !layout.options().equals(choices.signature(name, layout.columns()))) {
                    stale.add(name);
                }
            });
        }
        ledger.write(() -> {
            ledger.markStale(following.chosen(following.withChildren(stale, layouts)));
            for (String name : ledger.names()) {
                if (!choices.includes(name)) {
                    ledger.forget(name);
                }
            }
            if (copiesAgain) {
                ledger.forgetPosition();
            }
            ledger.describe(following.server().identity(), signature);
        });
        WorkDatabase.following(following.target()).drop();
        adopted = true;
    }

    private void follow(Following following) throws SQLException, IOException, InterruptedException {
        Ledger ledger = following.ledger();
        WorkDatabase.following(following.target()).enter("unused INT");
        boolean announced = false;
        while (true) {
            new Recopy(following).run();
            Position from = ledger.position().orElseThrow();
            Replay replay = new Replay(following);
            try (Binlog log = following.server().read(from);
                    Progress progress = new Progress(report.errors(), "Following")) {
                if (!announced) {
                    report.result(
                            "Following " + Progress.count(ledger.followed().size(), "table") + " in "
                                    + options.database() + " from " + from);
                    announced = true;
                }
                replay.follow(log, progress);
            }
        }
    }
}
