package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads from MySQL what there is to copy, and notes what an import leaves behind. */
final class Survey {
    private final Source source;
    private final Choices choices;
    private final Findings findings;

    private record Listed(String name, String type, String engine, String collation, long expectedRows) {
        boolean isView() {
            return type.equals("VIEW");
        }
    }

    Survey(Source source, Choices choices, Findings findings) {
        this.source = source;
        this.choices = choices;
        this.findings = findings;
    }

    Plan plan() {
        Map<String, Listed> all = list();
        return plan(all, chosen(all));
    }

    /** Of those of these that exist. */
    Plan plan(Collection<String> names) {
        return plan(list(), names);
    }

    Set<String> names() {
        return list().keySet();
    }

    List<String> chosen() {
        return chosen(list());
    }

    private Map<String, Listed> list() {
        Map<String, Listed> all = new TreeMap<>();
        for (List<String> row :
                source.rows("SELECT table_name, table_type, engine, table_collation, IFNULL(table_rows, 0)"
                        + " FROM information_schema.tables WHERE table_schema = DATABASE()")) {
            all.put(row.get(0), new Listed(row.get(0), row.get(1), row.get(2), row.get(3), Long.parseLong(row.get(4))));
        }
        return all;
    }

    private List<String> chosen(Map<String, Listed> all) {
        if (all.isEmpty()) {
            throw new Failure("MySQL's " + source.database() + " has no table that this account can see");
        }
        return choices.choose(List.copyOf(all.keySet()), source.database());
    }

    private Plan plan(Map<String, Listed> all, Collection<String> chosen) {
        List<SourceTable> tables = new ArrayList<>();
        List<SourceView> views = new ArrayList<>();
        for (Listed listed : all.values()) {
            if (!chosen.contains(listed.name())) {
                continue;
            }
            try {
                String shown = show(listed);
                if (listed.isView()) {
                    choices.requireNoChange(listed.name());
                    views.add(SourceView.of(listed.name(), shown, source.database(), all.keySet()));
                } else if (choices.follows && !listed.engine().equals("InnoDB")) {
                    findings.refuse(
                            listed.name(),
                            "its engine, " + listed.engine()
                                    + ", has no snapshots, so no place in the binlog matches a copy; make it InnoDB");
                } else if (choices.follows
                        && (!listed.type().equals("BASE TABLE") || shown.contains(" COMPRESSED*/"))) {
                    findings.refuse(
                            listed.name(),
                            "MariaDB's sequences, versioned tables and compressed columns cannot be followed");
                } else {
                    tables.add(table(listed, shown));
                }
            } catch (SQLException failure) {
                if (Failure.isLostConnection(failure)) {
                    throw Source.failed(failure);
                }
                findings.refuse(listed.name(), "MySQL: " + Failure.reason(failure));
            }
            source.unlockTables();
        }
        noteCode(chosen);
        return new Plan(
                tables,
                views,
                choices.collation(
                        source.rows("SELECT @@collation_database").get(0).get(0)));
    }

    private String show(Listed listed) throws SQLException {
        String name = TableName.identifier(listed.name());
        if (!listed.isView()) {
            // Fails for an account that may read only some of the columns, and holds off ALTER TABLE.
            source.session().rows("SELECT * FROM " + name + " LIMIT 0");
        }
        return source.session()
                .rows("SHOW CREATE " + (listed.isView() ? "VIEW " : "TABLE ") + name)
                .get(0)
                .get(1);
    }

    private SourceTable table(Listed listed, String shown) throws SQLException {
        String name = listed.name();
        List<SourceColumn> columns = SourceColumn.of(source.session(), new TableName(source.database(), name));
        if (!listed.engine().equals("InnoDB")) {
            findings.note(
                    name,
                    "its engine, " + listed.engine()
                            + ", has no snapshots, so it is read as it is when its turn comes");
        }
        return new SourceTable(
                name,
                columns,
                columns.stream()
                        // A load gives a BIT column bytes, and any other a number.
                        .map(column -> column.isBit() && !choices.types(name).containsKey(column.name())
                                ? column.sql()
                                : column.value(choices.zeroDatesAsNull))
                        .toList(),
                ChunkKey.of(source, name, columns),
                shown,
                new Translation(name, columns, listed.collation(), choices, findings)
                        .of(shown, mustHoldNull(name, columns)),
                listed.expectedRows());
    }

    private Set<SourceColumn> mustHoldNull(String table, List<SourceColumn> columns) {
        List<SourceColumn> dates = columns.stream()
                .filter(column -> column.holdsDates() && !column.nullable())
                .toList();
        if (!choices.zeroDatesAsNull || dates.isEmpty()) {
            return Set.of();
        } else if (choices.follows) {
            // Any may get a zero date later.
            return Set.copyOf(dates);
        }
        List<String> found = source.rows(dates.stream()
                        .map(column -> "MAX(" + column.isZeroDate() + ")")
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + TableName.identifier(table))))
                .get(0);
        return dates.stream()
                .filter(column -> found.get(dates.indexOf(column)).equals("1"))
                .collect(Collectors.toSet());
    }

    private void noteCode(Collection<String> chosen) {
        for (List<String> row : source.rows("SELECT event_object_table, trigger_name FROM information_schema.triggers"
                + " WHERE trigger_schema = DATABASE() ORDER BY 1, 2")) {
            if (chosen.contains(row.get(0))) {
                findings.note(row.get(0), "the trigger " + row.get(1) + " is left out");
            }
        }
        for (String query : List.of(
                "SELECT LOWER(routine_type), routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() ORDER BY 1, 2",
                "SELECT 'event', event_name FROM information_schema.events WHERE event_schema = DATABASE() ORDER BY 2")) {
            source.rows(query)
                    .forEach(row ->
                            findings.note(source.database(), "the " + row.get(0) + " " + row.get(1) + " is left out"));
        }
    }
}
