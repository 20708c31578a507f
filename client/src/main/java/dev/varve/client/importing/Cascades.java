package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Does to the copies what foreign keys did in MySQL, which before 9.6, like MariaDB, logs only the parent's change. */
final class Cascades {
    private final Map<String, List<Link>> byParent = new HashMap<>();

    /** A cascade between two followed tables, with the places of its columns. */
    record Link(Cascade key, Copy child, List<Integer> columns, List<Integer> parentColumns) {}

    /** The children that refer to {@code from} go, or else get the values {@code to}. */
    record Effect(Link link, Values from, @Nullable Values to) {}

    private record Kind(TableName child, String key, boolean deletes) {}

    Cascades(Map<String, Copy> copies, String sourceDatabase) {
        for (Copy child : copies.values()) {
            for (Cascade key : child.layout().cascades()) {
                Copy parent = copies.get(key.parent().table());
                if (parent != null && key.parent().database().equals(sourceDatabase)) {
                    byParent.computeIfAbsent(key.parent().table(), unused -> new ArrayList<>())
                            .add(new Link(
                                    key,
                                    child,
                                    child.layout().places(key.columns()),
                                    parent.layout().places(key.parentColumns())));
                }
            }
        }
    }

    private List<Link> links(String parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    boolean isInCycle(String table) {
        Set<String> reached = new HashSet<>();
        links(table).forEach(link -> reach(link, reached));
        return reached.contains(table);
    }

    /** Adds the tables that an effect may reach. */
    void reach(Link link, Set<String> tables) {
        String child = link.child().name().table();
        if (tables.add(child)) {
            links(child).forEach(next -> reach(next, tables));
        }
    }

    /** {@code after} is null for a delete. */
    List<Effect> of(String table, Values before, @Nullable Values after) {
        List<Effect> effects = new ArrayList<>();
        for (Link link : links(table)) {
            Values from = before.only(link.parentColumns());
            Values to = after == null ? null : after.only(link.parentColumns());
            Cascade.Action action =
                    after == null ? link.key().onDelete() : link.key().onUpdate();
            if (action != Cascade.Action.NONE && !from.hasNull() && !from.equals(to)) {
                effects.add(new Effect(
                        link,
                        from,
                        action == Cascade.Action.CASCADE
                                ? to
                                : new Values(new byte[link.columns().size()][])));
            }
        }
        return effects;
    }

    /** In order. Deletes and NULLs that follow each other give the same in any order, and so share statements. */
    void apply(List<Effect> effects) throws SQLException {
        Map<Kind, List<Effect>> alike = new LinkedHashMap<>();
        for (Effect effect : effects) {
            Values to = effect.to();
            if (to == null
                    || to.equals(new Values(new byte[effect.link().columns().size()][]))) {
                alike.computeIfAbsent(
                                new Kind(
                                        effect.link().child().name(),
                                        effect.link().key().name(),
                                        to == null),
                                unused -> new ArrayList<>())
                        .add(effect);
            } else {
                applyEach(alike.values());
                alike.clear();
                applyAlike(List.of(effect));
            }
        }
        applyEach(alike.values());
    }

    private void applyEach(Collection<List<Effect>> groups) throws SQLException {
        for (List<Effect> group : groups) {
            for (List<Effect> some : Copy.inLists(group)) {
                applyAlike(some);
            }
        }
    }

    /** Children that are parents themselves are read and changed some at a time, so that their own children can follow. */
    private void applyAlike(List<Effect> effects) throws SQLException {
        Link link = effects.get(0).link();
        Values to = effects.get(0).to();
        Copy child = link.child();
        String where = " WHERE "
                + child.among(link.columns(), effects.stream().map(Effect::from).toList());
        String change = "DELETE FROM " + child.name().sql();
        if (to != null) {
            // The new values may equal the old by their collation.
            where += " AND NOT ("
                    + child.joined(
                            link.columns(),
                            " AND ",
                            (column, i) -> Copy.exact(column, column.sql()) + " <=> "
                                    + Copy.exact(column, Copy.literal(column, to.get(i))))
                    + ")";
            change = "UPDATE " + child.name().sql() + " SET "
                    + child.joined(
                            link.columns(),
                            ", ",
                            (column, i) -> column.sql() + " = " + Copy.literal(column, to.get(i)));
        }
        List<Integer> referred = links(child.name().table()).stream()
                .map(Link::parentColumns)
                .filter(columns -> to == null || !Collections.disjoint(columns, link.columns()))
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (referred.isEmpty()) {
            child.run(change + where);
            return;
        }
        for (boolean more = true; more; ) {
            List<Values> rows = read(child, referred, where);
            more = rows.size() == Copy.LISTED;
            if (!rows.isEmpty()) {
                child.run(change
                        + where
                        + (more
                                ? " AND "
                                        + child.among(
                                                referred,
                                                rows.stream()
                                                        .map(row -> row.only(referred))
                                                        .toList())
                                : ""));
                apply(rows.stream()
                        .flatMap(row ->
                                of(child.name().table(), row, to == null ? null : row.with(link.columns(), to))
                                        .stream())
                        .toList());
            }
        }
    }

    /** Whole rows, in which only these columns have values. */
    private static List<Values> read(Copy table, List<Integer> places, String where) throws SQLException {
        List<Values> rows = new ArrayList<>();
        try (Statement statement = table.session().statement();
                ResultSet result = statement.executeQuery("SELECT "
                        + table.joined(
                                places, ", ", (column, i) -> column.isReal() ? column.value(false) : column.sql())
                        + " FROM " + table.name().sql() + where + " LIMIT " + Copy.LISTED)) {
            while (result.next()) {
                byte[][] row = new byte[table.columns().size()][];
                for (int i = 0; i < places.size(); i++) {
                    row[places.get(i)] = result.getBytes(i + 1);
                }
                rows.add(new Values(row));
            }
        }
        return rows;
    }
}
