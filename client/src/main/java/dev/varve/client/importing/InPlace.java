package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.TableName;
import dev.varve.client.binlog.Ddl;
import dev.varve.client.binlog.Position;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Follows DDL by running it on the copy, where that is sure to leave the rows that MySQL has. Any other has its tables copied.
 *
 * <p>The tables are stale while it runs, so after a kill or a refusal they are copied too.
 */
final class InPlace {
    private final Following following;
    private final Target target;
    private final Ledger ledger;
    private final Map<String, Layout> layouts;

    InPlace(Following following) {
        this.following = following;
        target = following.target();
        ledger = following.ledger();
        layouts = ledger.followed();
    }

    /** False if {@code names}, the chosen ones that it changes, need copying. {@code after} is its end in the binlog. */
    boolean apply(Ddl ddl, Set<String> names, Position after) throws SQLException {
        try {
            if (ddl instanceof Ddl.Drop) {
                Set<String> made =
                        ledger.made().stream().filter(names::contains).collect(Collectors.toSet());
                return run(made, Map.of(), after, () -> {
                    for (String name : made) {
                        target.drop(name);
                    }
                });
            } else if (ddl instanceof Ddl.Truncate truncate && layouts.containsKey(truncate.table())) {
                return run(names, Map.of(truncate.table(), layouts.get(truncate.table())), after, () -> target.session()
                        .run("TRUNCATE TABLE " + target.sql(truncate.table())));
            } else if (ddl instanceof Ddl.Rename rename && names.equals(rename.names())) {
                return rename(rename, after);
            } else if (ddl instanceof Ddl.Alter alter && layouts.containsKey(alter.table())) {
                return alter(alter, layouts.get(alter.table()), after);
            }
            return false;
        } catch (SQLException refused) {
            if (Setbacks.mayPass(refused)) {
                throw refused;
            }
            following
                    .report()
                    .note("Copying " + String.join(", ", names) + " again, since Varve refuses the DDL: "
                            + Failure.reason(refused));
            // The ledger may no longer know that they have children.
            following.copyLater(following.withChildren(names, layouts));
            return false;
        }
    }

    /** Of {@code names}, only those in {@code result} exist afterwards. */
    private boolean run(Set<String> names, Map<String, Layout> result, Position after, Ledger.Work ddl)
            throws SQLException {
        ledger.begin();
        ledger.markMaking(names);
        ledger.commit(after);
        ledger.alone(names.stream().filter(layouts::containsKey).toList(), ddl);
        ledger.write(() -> {
            for (String name : names) {
                if (result.containsKey(name)) {
                    ledger.markMade(name, result.get(name));
                } else {
                    ledger.forget(name);
                }
            }
        });
        return true;
    }

    private boolean rename(Ddl.Rename rename, Position after) throws SQLException {
        Set<String> names = rename.names();
        Map<String, Layout> result = new HashMap<>(layouts);
        List<String> taken = target.session().tables(target.database());
        if (names.stream()
                .anyMatch(name -> following.choices().changes(name)
                        || (taken.contains(name) && !layouts.containsKey(name))
                        || !cascadingColumns(name).isEmpty())) {
            return false;
        }
        for (Ddl.Move move : rename.moves()) {
            Layout moved = result.remove(move.from());
            if (moved == null) {
                return false;
            }
            result.put(move.to(), moved);
        }
        return run(names, result, after, () -> target.session()
                .run(rename.moves().stream()
                        .map(move -> target.sql(move.from()) + " TO " + target.sql(move.to()))
                        .collect(Collectors.joining(", ", "RENAME TABLE ", ""))));
    }

    /** The columns of this table in cascades, as the child or as the parent. */
    private Set<String> cascadingColumns(String table) {
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        layouts.forEach((name, layout) -> layout.cascades().forEach(key -> {
            columns.addAll(name.equals(table) ? key.columns() : List.of());
            columns.addAll(key.parent().table().equals(table) ? key.parentColumns() : List.of());
        }));
        return columns;
    }

    private boolean alter(Ddl.Alter alter, Layout before, Position after) throws SQLException {
        String table = alter.table();
        Choices choices = following.choices();
        List<Cascade> cascades = before.cascades().stream()
                .filter(key -> !alter.droppedConstraints().contains(key.name().toLowerCase(Locale.ROOT)))
                .toList();
        if (alter.columns().isEmpty()) {
            return run(
                    alter.names(),
                    Map.of(table, new Layout(before.columns(), before.key(), cascades, before.options())),
                    after,
                    () -> {});
        }
        Set<String> fixed = cascadingColumns(table);
        fixed.addAll(choices.types(table).keySet());
        choices.partitioning(table).ifPresent(by -> fixed.add(by.column()));
        Map<String, Ddl.ColumnChange> byOldName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Ddl.ColumnChange> byNewName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Ddl.ColumnChange change : alter.columns()) {
            Optional.ofNullable(change.from()).ifPresent(name -> byOldName.put(name, change));
            Optional.ofNullable(change.to()).ifPresent(name -> byNewName.put(name, change));
        }
        // MySQL reads every action's names in the old table, so two actions on one name need not mean the same here.
        if (fixed.stream().anyMatch(name -> byOldName.containsKey(name) || byNewName.containsKey(name))
                || byNewName.entrySet().stream().anyMatch(entry -> !byOldName
                        .getOrDefault(entry.getKey(), entry.getValue())
                        .equals(entry.getValue()))) {
            return false;
        }
        List<String> key = new ArrayList<>();
        for (String name : before.key()) {
            key.add(
                    byOldName.containsKey(name)
                            ? Objects.toString(byOldName.get(name).to(), "")
                            : name);
        }
        String actions = alter.columns().stream().map(Ddl.ColumnChange::sql).collect(Collectors.joining(", ", " ", ""));
        List<SourceColumn> columns = new ArrayList<>();
        for (SourceColumn column : tried(table, actions)) {
            Ddl.ColumnChange change = byNewName.get(column.name());
            String from = change == null ? column.name() : change.from();
            SourceColumn old = from == null
                    ? null
                    : before.columns().get(before.places(List.of(from)).get(0));
            if (old != null && (change == null || change.sql().regionMatches(true, 0, "RENAME", 0, 6))) {
                columns.add(old.named(column.name()));
            } else if (isAsInMySql(column) && (old == null || keepsValues(old, column))) {
                columns.add(column);
            } else {
                return false;
            }
        }
        return !key.contains("")
                && run(
                        alter.names(),
                        Map.of(table, new Layout(columns, key, cascades, choices.signature(table, columns))),
                        after,
                        () -> target.session().run("ALTER TABLE " + target.sql(table) + actions));
    }

    /** The columns that the copy would have. */
    private List<SourceColumn> tried(String table, String actions) throws SQLException {
        TableName trial = new TableName(
                WorkDatabase.following(target).name(), UUID.randomUUID().toString());
        target.session().run("CREATE TABLE " + trial.sql() + " LIKE " + target.sql(table));
        try {
            target.session().run("ALTER TABLE " + trial.sql() + actions);
            return SourceColumn.of(target.session(), trial);
        } finally {
            target.session().run("DROP TABLE " + trial.sql() + " FORCE");
        }
    }

    /** Whether a column that Varve has made from MySQL's words tells what MySQL has made, and no option would change it. */
    private boolean isAsInMySql(SourceColumn column) {
        return !(following.choices().replacesCollations() && !column.collation().isEmpty())
                && !(following.choices().zeroDatesAsNull && column.holdsDates())
                && !(following.server().isMariaDb() && column.type().equals("json"));
    }

    /** Whether each stored value stays as it is, or else makes Varve refuse the change. */
    private static boolean keepsValues(SourceColumn old, SourceColumn now) {
        if (!old.charset().equals(now.charset()) && !now.charset().equals("utf8mb4")) {
            return false;
        } else if (old.type().equals("enum") && now.type().equals("enum")) {
            return now.members().containsAll(old.members());
        }
        return old.spelling().equals(now.spelling())
                || (old.isInteger() && now.isInteger())
                || (old.type().equals("decimal") && now.type().equals("decimal"))
                || (old.isText()
                        && now.isText()
                        && (old.type().equals("char") || !now.type().equals("char")));
    }
}
