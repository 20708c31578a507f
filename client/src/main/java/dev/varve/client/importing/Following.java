package dev.varve.client.importing;

import dev.varve.client.binlog.Ddl;
import dev.varve.client.binlog.DdlReader;
import dev.varve.client.binlog.Logged;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What the parts of a follower share, for as long as its connections last. */
record Following(FollowOptions options, Target target, SourceServer server, Ledger ledger, Report report) {
    Choices choices() {
        return options.choices();
    }

    /** Which tables and views have their names from the source, and are wanted. */
    Set<String> chosen(Collection<String> names) {
        return names.stream()
                .filter(name -> choices().includes(name) && !Ledger.isOwn(name))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Ddl meaning(Logged.Statement statement) {
        return new DdlReader(server.database(), server::stored)
                .read(server.charsets().text(statement), statement.database());
    }

    /** The chosen names that a statement may change, given that these tables exist. */
    Set<String> changedBy(Ddl ddl, Set<String> existing) {
        return ddl instanceof Ddl.Ensure ensure && existing.contains(ensure.table()) ? Set.of() : chosen(ddl.names());
    }

    /** With the tables that their changes cascade to, which cannot be followed without them. */
    Set<String> withChildren(Set<String> names, Map<String, Layout> layouts) {
        Set<String> all = new TreeSet<>(names);
        for (int before = -1; before < all.size(); ) {
            before = all.size();
            layouts.forEach((name, layout) -> {
                if (layout.cascades().stream()
                        .anyMatch(key -> key.parent().database().equals(server.database())
                                && all.contains(key.parent().table()))) {
                    all.add(name);
                }
            });
        }
        return all;
    }

    /** Gives up the open transaction, and has these copied. */
    void copyLater(Set<String> names) throws SQLException {
        target.session().run("ROLLBACK");
        Set<String> stale = withChildren(names, ledger.followed());
        ledger.write(() -> ledger.markStale(stale));
    }
}
