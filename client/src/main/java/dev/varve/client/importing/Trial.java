package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks the server what it would take, by making every table and view in a database that is dropped again. */
final class Trial {
    private final Target target;
    private final Session session;
    private final Findings findings;

    Trial(Target target, Findings findings) {
        this.target = target;
        this.findings = findings;
        session = target.session();
    }

    /**
     * The part of a plan that can be copied, without what an interrupted run has {@code published} already. The names that are
     * {@code replaced} count as free.
     */
    Plan accepted(Plan plan, Set<String> published, Set<String> replaced) throws SQLException {
        List<String> existing = session.tables(target.database()).stream()
                .filter(name -> !replaced.contains(name))
                .toList();
        for (String name : plan.names()) {
            if (published.contains(name)) {
                findings.note(name, "an earlier run has imported it");
            } else if (existing.contains(name)) {
                findings.refuse(
                        name,
                        new TableName(target.database(), name)
                                + " exists, and an import writes only into tables that it makes");
            }
        }
        WorkDatabase trial = WorkDatabase.of(target, "_trial_");
        trial.drop();
        trial.enter("unused INT");
        List<SourceTable> tables = new ArrayList<>();
        for (SourceTable table : plan.tables()) {
            if (!existing.contains(table.name())) {
                refusal(table.name(), table.definition().create(table.name()))
                        .ifPresentOrElse(
                                reason -> findings.refuse(table.name(), reason + advice(reason)),
                                () -> tables.add(table));
            }
        }
        List<SourceView> views = views(
                plan.views().stream()
                        .filter(view -> !existing.contains(view.name()))
                        .toList(),
                existing);
        trial.drop();
        return new Plan(tables, views, known(plan.collation()));
    }

    /** Goes round until no more can be made, which also finds their order. */
    private List<SourceView> views(List<SourceView> views, List<String> existing) throws SQLException {
        for (String name : existing) {
            if (views.stream().anyMatch(view -> view.create().contains(TableName.identifier(name)))) {
                // If this stand-in is refused, so are the views that need it.
                refusal(
                        name,
                        "CREATE VIEW " + TableName.identifier(name) + " AS SELECT * FROM "
                                + new TableName(target.database(), name).sql());
            }
        }
        List<SourceView> made = new ArrayList<>();
        Map<SourceView, String> waiting = new LinkedHashMap<>();
        views.forEach(view -> waiting.put(view, ""));
        for (int before = -1; before < made.size(); ) {
            before = made.size();
            for (SourceView view : List.copyOf(waiting.keySet())) {
                refusal(view.name(), view.create()).ifPresentOrElse(reason -> waiting.put(view, reason), () -> {
                    waiting.remove(view);
                    made.add(view);
                });
            }
        }
        waiting.forEach((view, reason) -> findings.refuse(view.name(), reason));
        return made;
    }

    private Optional<String> refusal(String name, String create) throws SQLException {
        try {
            session.run(create).stream()
                    // Varve needs no index, so nothing is lost with one.
                    .filter(warning -> !warning.startsWith("The index "))
                    .forEach(warning -> findings.note(name, warning));
            return Optional.empty();
        } catch (SQLException failure) {
            if (Failure.isLostConnection(failure)) {
                throw failure;
            }
            return Optional.of(Failure.reason(failure)
                    .replace(session.strings("SELECT DATABASE()").get(0), target.database()));
        }
    }

    private static String advice(String reason) {
        String text = reason.toLowerCase(Locale.ROOT);
        if (text.contains("collation") || text.contains("character set")) {
            return "; --collation OLD=NEW replaces one";
        } else if (text.contains("partitioning: timestamp")) {
            return "; --type can make it a DATETIME, which then holds UTC";
        } else if (text.contains("invalid default")) {
            return "; for a zero date, see --zero-dates-as-null";
        }
        return text.contains("support") || text.contains("precision")
                ? "; if that is a column's type or expression, --type gives it a plain one"
                : "";
    }

    /** Empty if Varve lacks it. */
    String known(String collation) throws SQLException {
        if (!target.session()
                .strings("SELECT collation_name FROM information_schema.collations WHERE collation_name = ?", collation)
                .isEmpty()) {
            return collation;
        }
        findings.note(
                target.database(),
                "its default collation " + collation + " is left out; --collation OLD=NEW replaces it");
        return "";
    }
}
