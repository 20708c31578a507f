package dev.varve.frontend.catalog;

import dev.varve.frontend.catalog.version.Difference;
import dev.varve.frontend.catalog.version.Undo;
import dev.varve.frontend.catalog.version.Version;
import dev.varve.optimizer.snapshot.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Notes which tables a commit touches, and who does so why, and then gives each of them a {@link Version}. */
public final class VersionEditor {
    private final Map<Long, Table> touched = new LinkedHashMap<>();
    private final Map<Long, String> rowChanges = new HashMap<>();
    private final SortedSet<String> accounts = new TreeSet<>();
    private @Nullable String statement;
    private @Nullable String rule;

    VersionEditor() {}

    /** Several accounts share the commit of a group of INSERTs. */
    public void by(String account) {
        accounts.add(account);
    }

    /** Names the whole commit, unless it has a name. */
    public void named(String change) {
        statement = Objects.requireNonNullElse(statement, change);
    }

    /** Names what happens to a table's rows, for a commit that has no name. */
    public void rowsChangedBy(long tableId, String change) {
        rowChanges.put(tableId, change);
    }

    void because(PartitionEvent.Cause cause) {
        String account = cause.account();
        if (account != null) {
            named(cause.text());
            by(account);
        }
        rule = cause.text();
    }

    void touch(Table table) {
        if (!table.isStore()) {
            touched.put(table.id(), table);
        }
    }

    /** {@code after} has its number. */
    List<Edit.PutVersion> versions(CatalogState before, CatalogState after, Instant now) {
        List<Edit.PutVersion> versions = new ArrayList<>();
        for (Table handle : touched.values()) {
            Table table = after.stored(handle).orElse(null);
            Table old = before.stored(handle).orElse(null);
            String change = statement != null
                    ? statement
                    : rowChanges.getOrDefault(handle.id(), Objects.requireNonNullElse(rule, "ALTER TABLE"));
            String account = accounts.isEmpty() ? null : String.join(", ", accounts);
            if (table != null && old == null) {
                versions.add(new Edit.PutVersion(
                        new Version(
                                table.id(),
                                after.commit(),
                                now,
                                Version.Role.FIRST,
                                change,
                                account,
                                table.partitions().rows(),
                                0,
                                0),
                        Undo.NOTHING));
            } else if (table != null && old != null) {
                Difference difference = new Difference(old, table);
                if (!difference.undo().isEmpty()) {
                    versions.add(new Edit.PutVersion(
                            difference.isShown()
                                    ? new Version(
                                            table.id(),
                                            after.commit(),
                                            now,
                                            Version.Role.CHANGE,
                                            change,
                                            account,
                                            difference.rowsAdded(),
                                            difference.rowsRemoved(),
                                            0)
                                    : new Version(
                                            table.id(), after.commit(), now, Version.Role.HIDDEN, "", null, 0, 0, 0),
                            difference.undo()));
                }
            }
        }
        return versions;
    }
}
