package dev.varve.frontend.catalog.sql;

import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.catalog.Edit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The table {@code dead_rows}. A rowset's delete vector is the union of its rows there, and it is merged if any of them says so.
 *
 * <p>A commit adds a row with only the positions that it marks, so it costs what it changes. Whenever a vector has grown by a quarter,
 * its rows become one. Vectors only grow, so another frontend may add any later rows to a vector that it has.
 */
final class StoredVectors {
    private static final double GROWTH_BETWEEN_FOLDS = Math.log(1.25);

    private record Place(long partitionId, String rowsetId) {}

    private final Map<Place, List<Positions>> parts = new HashMap<>();
    private final Set<Place> merged = new HashSet<>();

    /** For a rowset that is being added. */
    static void insert(Statements sql, long partitionId, Rowset rowset, long commit) throws SQLException {
        if (rowset.merged() || !rowset.dead().isEmpty()) {
            add(sql, partitionId, rowset, rowset.dead(), commit);
        }
    }

    static void mark(Statements sql, Edit.MarkRows edit, long commit) throws SQLException {
        Rowset rowset = edit.rowset();
        if (sizeClass(edit.before()) == sizeClass(rowset.dead())) {
            add(sql, edit.partitionId(), rowset, rowset.dead().minus(edit.before()), commit);
        } else {
            sql.update(
                    "DELETE FROM dead_rows WHERE partition_id = ? AND rowset_id = ?", edit.partitionId(), rowset.id());
            add(sql, edit.partitionId(), rowset, rowset.dead(), commit);
        }
    }

    private static int sizeClass(Positions dead) {
        return (int) (Math.log1p(dead.count()) / GROWTH_BETWEEN_FOLDS);
    }

    private static void add(Statements sql, long partitionId, Rowset rowset, Positions positions, long commit)
            throws SQLException {
        sql.add(
                "INSERT INTO dead_rows VALUES (?, ?, ?, ?, ?)",
                partitionId,
                rowset.id(),
                commit,
                rowset.merged(),
                positions.encode().toArray());
    }

    /** For the rowsets at some places, before they go. */
    static void delete(Statements sql, long partitionId, int from, int end) throws SQLException {
        sql.update(
                "DELETE FROM dead_rows WHERE partition_id = ? AND rowset_id IN (SELECT id FROM rowsets WHERE partition_id = ? AND place >= ? AND place < ?)",
                partitionId,
                partitionId,
                from,
                end);
    }

    void read(ResultSet row) throws SQLException {
        Place place = new Place(row.getLong("partition_id"), row.getString("rowset_id"));
        parts.computeIfAbsent(place, first -> new ArrayList<>())
                .add(Positions.decode(ByteString.wrap(row.getBytes("positions"))));
        if (row.getBoolean("merged")) {
            merged.add(place);
        }
    }

    /** A rowset with what has been {@link #read} of it. */
    Rowset applyTo(long partitionId, Rowset rowset) {
        Place place = new Place(partitionId, rowset.id());
        List<Positions> found = parts.get(place);
        return found == null
                ? rowset
                : rowset.marked(rowset.dead().plus(Positions.union(found)), rowset.merged() || merged.contains(place));
    }
}
