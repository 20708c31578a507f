package dev.varve.client.importing;

import dev.varve.client.TableName;
import dev.varve.client.binlog.RowEvent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of the binlog into the open transaction on Varve, a few megabytes at a time.
 *
 * <p>What waits is first the pending rows, and then the effects of cascades. So a change of a table that a waiting effect may reach
 * has to flush them first.
 */
final class Changes {
    private static final long MOST_WEIGHT =
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 8);

    private final String database;
    private final Map<String, Followed> tables = new HashMap<>();
    private final Cascades cascades;
    private final List<Cascades.Effect> effects = new ArrayList<>();
    private final Set<String> reached = new HashSet<>();

    /** The table whose deletes alone have caused the waiting effects, if there is one. */
    private String onlyDeleted = "";

    private long weight;

    private record Followed(RowText text, Pending pending, boolean hasKey) {}

    /** No transaction may be open. */
    Changes(Map<String, Layout> layouts, Target target, SourceServer server, Choices choices) throws SQLException {
        database = server.database();
        Map<String, Copy> copies = new TreeMap<>();
        WorkDatabase work = WorkDatabase.following(target);
        for (Map.Entry<String, Layout> entry : layouts.entrySet()) {
            Copy copy = Copy.of(target, entry.getKey(), entry.getValue());
            boolean hasKey = !entry.getValue().key().isEmpty();
            copies.put(entry.getKey(), copy);
            tables.put(
                    entry.getKey(),
                    new Followed(
                            new RowText(entry.getKey(), entry.getValue(), choices, server),
                            hasKey ? new KeyedPending(copy) : new KeylessPending(copy, work),
                            hasKey));
        }
        cascades = new Cascades(copies, database);
    }

    boolean follows(TableName table) {
        return table.database().equals(database) && tables.containsKey(table.table());
    }

    /** Of a table that it {@link #follows}. Returns the number of rows. */
    int add(RowEvent event) throws SQLException {
        String name = event.table().table();
        Followed table = Objects.requireNonNull(tables.get(name));
        List<RowEvent.Change> changes = event.changes();
        for (RowEvent.Change change : changes) {
            Values before = change.before() == null ? null : table.text().of(change.before());
            Values after = change.after() == null ? null : table.text().of(change.after());
            // Deletes by key in a table that refers to itself need not wait for each other.
            if (weight > MOST_WEIGHT
                    || (reached.contains(name) && !(after == null && table.hasKey() && onlyDeleted.equals(name)))) {
                flush();
            }
            if (before != null) {
                if (after == null && event.logsCascades() && cascades.isInCycle(name)) {
                    table.pending().deleteIfThere(before);
                } else {
                    table.pending().delete(before);
                }
                weight += before.weight();
                if (event.cascadesSilently()) {
                    cascade(name, before, after);
                }
            }
            if (after != null) {
                table.pending().insert(after);
                weight += after.weight();
            }
        }
        return changes.size();
    }

    private void cascade(String table, Values before, @Nullable Values after) {
        for (Cascades.Effect effect : cascades.of(table, before, after)) {
            onlyDeleted = after == null && (effects.isEmpty() || onlyDeleted.equals(table)) ? table : "";
            effects.add(effect);
            cascades.reach(effect.link(), reached);
            weight += effect.from().weight();
        }
    }

    void flush() throws SQLException {
        for (Followed table : tables.values()) {
            table.pending().flush();
        }
        cascades.apply(effects);
        effects.clear();
        reached.clear();
        weight = 0;
    }
}
