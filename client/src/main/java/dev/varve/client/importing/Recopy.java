package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.binlog.Binlog;
import dev.varve.client.binlog.Logged;
import dev.varve.client.binlog.Position;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Copies the stale tables from a new snapshot, and brings the others to that snapshot's place in the binlog. The first copy is
 * the case in which all are stale.
 *
 * <ul>
 *   <li>MySQL's definitions are not in its snapshots. So a copy counts only if the binlog has no DDL on its table from the snapshot
 *       to the end of the copying. Any other table is <i>late</i>, and stays stale.
 *   <li>The other tables wait while it copies, and then catch up in one commit, just before the new ones take their places.
 * </ul>
 */
final class Recopy {
    /** After so many rounds with late tables, the rest goes ahead without them. */
    private static final int PATIENCE = 3;

    /** A table or column is gone, or the table is newer than the snapshot. */
    private static final Set<Integer> REDEFINED = Set.of(1054, 1146, 1412);

    private final Following following;
    private final Target target;
    private final Ledger ledger;
    private final SourceServer server;
    private final Report report;

    Recopy(Following following) {
        this.following = following;
        target = following.target();
        ledger = following.ledger();
        server = following.server();
        report = following.report();
    }

    void run() throws SQLException, IOException, InterruptedException {
        for (int round = 1; ledger.position().isEmpty() || !ledger.stale().isEmpty(); round++) {
            try (Source source = new Source(following.options().url())) {
                round(source, round >= PATIENCE);
            }
        }
    }

    private void round(Source source, boolean goesAhead) throws SQLException, IOException, InterruptedException {
        Findings findings = new Findings();
        Survey survey = new Survey(source, following.choices(), findings);
        Optional<Position> from = ledger.position();
        Position looked = server.end();
        Set<String> wanted = new TreeSet<>(ledger.stale());
        wanted.addAll(
                from.isPresent()
                        ? redefined(from.get(), looked, ledger.followed().keySet())
                        : following.chosen(survey.chosen()));
        following.copyLater(wanted);
        Set<String> stale = ledger.stale();
        ledger.say("copying", String.join(", ", stale));

        Position at = server.snapshot(source, stale, report);
        if (from.isPresent() && at.isBefore(from.get())) {
            // MariaDB sends a transaction before its snapshots see it.
            return;
        }
        try (Binlog log = server.read(at)) {
            at = log.position();
        }
        Staging staging = new Staging(target);
        Set<String> made = ledger.made();
        made.retainAll(stale);
        Plan plan = new Trial(target, findings).accepted(survey.plan(stale), Set.of(), made);
        Map<String, Layout> layouts = new TreeMap<>(ledger.followed());
        plan.tables()
                .forEach(table -> layouts.put(table.name(), Layout.of(table, server.database(), following.choices())));

        Position surveyed = server.end();
        Set<String> late = following.withChildren(redefinedEarly(at, looked, surveyed, stale, layouts), layouts);
        if (from.isEmpty()) {
            following.chosen(survey.names()).stream()
                    .filter(name -> !stale.contains(name))
                    .forEach(late::add);
        }
        plan = plan.without(orphans(layouts, survey.names(), late, findings));
        findings.withdraw(late);
        findings.notes().forEach(report::note);
        if (findings.refused() > 0 && !following.options().skipsRefused()) {
            throw new Failure(String.join("; ", findings.refusals())
                    + ". Run again with the option that mends it, or with --skip-refused to leave it out");
        }

        findings.refusals().forEach(report::note);
        ledger.say("copying", String.join(", ", plan.names()));
        staging.claim();
        Map<String, Long> counts = new TreeMap<>();
        Map<String, Failure> unread = copy(plan.without(late), source, staging, counts);
        source.close();
        Set<String> changed = redefined(surveyed, server.end(), layouts.keySet());
        changed.retainAll(stale);
        late.addAll(following.withChildren(changed, layouts));
        unread.keySet().removeAll(late);
        if (!unread.isEmpty()) {
            throw unread.values().iterator().next();
        }
        following.copyLater(late);
        if (!late.isEmpty()) {
            report.note(String.join(", ", late) + " changed in MySQL during the copy, which begins again");
            // They may read a late table.
            plan.views().forEach(view -> late.add(view.name()));
        }
        if ((late.isEmpty() || goesAhead) && catchUp(at)) {
            stale.removeAll(late);
            publish(plan.without(late), stale, layouts, staging);
            counts.keySet().removeAll(late);
            counts.forEach((name, rows) -> report.result(name + ": " + Progress.count(rows, "row") + ", as in MySQL"));
        }
    }

    /** Around the snapshot. DDL after it on a table that is not being copied is left for the stream. */
    private Set<String> redefinedEarly(
            Position at, Position looked, Position surveyed, Set<String> stale, Map<String, Layout> layouts)
            throws SQLException, IOException, InterruptedException {
        Set<String> after = redefined(at, surveyed, layouts.keySet());
        after.retainAll(stale);
        after.addAll(redefined(looked, at, layouts.keySet()));
        return after;
    }

    /** The chosen names that DDL between two positions may have changed. */
    private Set<String> redefined(Position from, Position to, Set<String> existing)
            throws SQLException, IOException, InterruptedException {
        Set<String> names = new TreeSet<>();
        if (from.isBefore(to)) {
            try (Binlog log = server.read(from)) {
                while (log.position().isBefore(to)) {
                    if (log.next() instanceof Logged.Statement statement) {
                        names.addAll(following.changedBy(following.meaning(statement), existing));
                    }
                }
            }
        }
        return names;
    }

    /** Refuses the tables that a parent which is not followed would change without a word in the binlog. */
    private Set<String> orphans(
            Map<String, Layout> layouts, Set<String> inSource, Set<String> late, Findings findings) {
        Set<String> orphans = new TreeSet<>();
        for (int before = -1; before < orphans.size() && !server.logsCascades(); ) {
            before = orphans.size();
            layouts.forEach((name, layout) -> layout.cascades().stream()
                    .map(Cascade::parent)
                    .filter(parent -> !parent.database().equals(server.database())
                            || orphans.contains(parent.table())
                            || (inSource.contains(parent.table())
                                    && !layouts.containsKey(parent.table())
                                    && !late.contains(parent.table())))
                    .forEach(parent -> {
                        orphans.add(name);
                        findings.refuse(
                                name,
                                "changes of " + parent
                                        + " cascade to it, which the binlog does not show, and that table is not followed");
                    }));
        }
        return orphans;
    }

    /** Returns the failures of tables that may have been redefined. */
    private Map<String, Failure> copy(Plan plan, Source source, Staging staging, Map<String, Long> counts)
            throws SQLException {
        Map<String, Failure> unread = new TreeMap<>();
        for (SourceTable table : plan.tables()) {
            try {
                // MySQL tells at the first row, and by then a load could only be given up with both connections.
                source.rows("SELECT 1 FROM " + table.sql() + " LIMIT 1");
                counts.put(
                        table.name(),
                        new TableCopy(table, source, staging, report)
                                .run(following.options().chunkRows()));
            } catch (Failure failure) {
                if (!(failure.getCause() instanceof SQLException cause && REDEFINED.contains(cause.getErrorCode()))) {
                    throw failure;
                }
                target.session().run("ROLLBACK");
                source.unlockTables();
                unread.put(table.name(), failure);
            }
        }
        return unread;
    }

    private boolean catchUp(Position at) throws SQLException, IOException, InterruptedException {
        if (ledger.followed().isEmpty()) {
            ledger.begin();
            ledger.commit(at);
            return true;
        }
        Replay replay = new Replay(following);
        try (Binlog log = server.read(ledger.position().orElseThrow())) {
            return replay.through(log, at);
        }
    }

    /** Of {@code names}, those that are not in the plan are gone from MySQL, or left out. */
    private void publish(Plan plan, Set<String> names, Map<String, Layout> layouts, Staging staging)
            throws SQLException {
        Set<String> old = ledger.made();
        old.retainAll(names);
        List<String> replaced = new ArrayList<>(target.tables());
        replaced.retainAll(old);
        replaced.retainAll(plan.tables().stream().map(SourceTable::name).toList());
        replaced.forEach(old::remove);
        staging.finish(plan);
        ledger.write(() -> ledger.markMaking(plan.names()));
        ledger.alone(List.of(), () -> {
            for (String name : old) {
                target.drop(name);
            }
            staging.publish(plan, replaced);
        });
        ledger.write(() -> {
            for (String name : names) {
                if (plan.names().contains(name)) {
                    ledger.markMade(name, layouts.get(name));
                } else {
                    ledger.forget(name);
                }
            }
        });
        staging.drop();
    }
}
