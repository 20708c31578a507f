package dev.varve.frontend.catalog.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.catalog.version.AsOf;
import dev.varve.frontend.catalog.version.Cut;
import dev.varve.frontend.catalog.version.Undo;
import dev.varve.frontend.catalog.version.Version;
import dev.varve.frontend.catalog.version.VersionLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code versions}, {@code undo_pieces} and {@code version_files}. A log has a connection and a transaction of its own, so
 * reading holds up no commit.
 *
 * <p>An undo is JSON. A short one stands in its version's row, and a long one in pieces that each fit MySQL's packets.
 */
final class SqlVersionLog implements VersionLog {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final int LONGEST_IN_ROW = 2 << 10;
    private static final int PIECE_BYTES = 1 << 20;
    private static final int PAGE = 2000;
    private static final int PATHS_AT_ONCE = 200;
    private static final String SELECT =
            "SELECT table_id, number, made_at, role, change_name, account, rows_added, rows_removed, bytes FROM versions WHERE table_id = ?";
    private static final String SHOWN = " AND role <> 'HIDDEN'";

    /** Gives each table of an earlier format its first version. */
    static final Migration.Change START = (dialect, sql) -> sql.update(
            "INSERT INTO versions SELECT tbls.id, last_commit, COALESCE(changed_at, created_at), 'FIRST', 'START OF HISTORY', NULL, 0, 0, 0, NULL"
                    + " FROM head CROSS JOIN tbls LEFT JOIN (SELECT table_id, MAX(updated_at) AS changed_at FROM parts GROUP BY table_id) latest ON table_id = tbls.id");

    private final CatalogConnection link;
    private final Statements sql;

    private interface Work<T> {
        T run() throws SQLException, IOException;
    }

    private SqlVersionLog(CatalogConnection link) throws SQLException {
        this.link = link;
        link.get().setAutoCommit(false);
        sql = new Statements(link.get());
    }

    static VersionLog open(CatalogDatabase database) {
        CatalogConnection link = new CatalogConnection(() -> database.connect(false));
        try {
            return new SqlVersionLog(link);
        } catch (SQLException failure) {
            link.close();
            throw Statements.failed("read", failure);
        }
    }

    static void put(Statements sql, Version version, Undo undo) throws SQLException {
        byte[] json =
                undo.isEmpty() ? new byte[0] : UndoCodec.encode(undo).toString().getBytes(UTF_8);
        long bytes = json.length
                + undo.gone()
                        .filter(rowset -> rowset.data() instanceof Rowset.Parquet)
                        .mapToLong(Rowset::bytes)
                        .sum();
        boolean inRow = json.length <= LONGEST_IN_ROW;
        sql.add(
                "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                version.tableId(),
                version.number(),
                version.at().toEpochMilli(),
                version.role().name(),
                version.change(),
                version.account(),
                version.rowsAdded(),
                version.rowsRemoved(),
                bytes,
                inRow && json.length > 0 ? json : null);
        for (int start = 0; !inRow && start < json.length; start += PIECE_BYTES) {
            sql.add(
                    "INSERT INTO undo_pieces VALUES (?, ?, ?, ?)",
                    version.tableId(),
                    version.number(),
                    start,
                    Arrays.copyOfRange(json, start, Math.min(json.length, start + PIECE_BYTES)));
        }
        for (String path : undo.files()) {
            sql.add("INSERT INTO version_files VALUES (?, ?, ?)", version.tableId(), version.number(), path);
        }
    }

    static void cut(Statements sql, Cut cut) throws SQLException {
        sql.update(
                "DELETE FROM versions WHERE table_id = ? AND number <= ? AND number <> ?",
                cut.tableId(),
                cut.last(),
                cut.kept());
        sql.update(
                "UPDATE versions SET undo_json = NULL, bytes = 0 WHERE table_id = ? AND number = ?",
                cut.tableId(),
                cut.kept());
        sql.update("DELETE FROM undo_pieces WHERE table_id = ? AND number <= ?", cut.tableId(), cut.last());
        sql.update("DELETE FROM version_files WHERE table_id = ? AND number <= ?", cut.tableId(), cut.last());
    }

    /** It steps from one id to the next, since DISTINCT would read every row. */
    @Override
    public List<Long> tables() {
        List<Long> ids = new ArrayList<>();
        for (long id = number("SELECT MIN(table_id) FROM versions");
                id != 0;
                id = number("SELECT MIN(table_id) FROM versions WHERE table_id > ?", id)) {
            ids.add(id);
        }
        return ids;
    }

    @Override
    public List<Version> newest(long tableId, long fromCommit, int most) {
        return versions(SELECT + SHOWN + " AND number <= ? ORDER BY number DESC LIMIT ?", tableId, fromCommit, most);
    }

    @Override
    public List<Version> oldest(long tableId, int most) {
        return versions(SELECT + " ORDER BY number LIMIT ?", tableId, most);
    }

    @Override
    public Optional<Version> find(long tableId, AsOf point, long lastCommit) {
        return (point instanceof AsOf.Time time
                        ? versions(
                                SELECT + SHOWN + " AND number <= ? AND made_at <= ? ORDER BY number DESC LIMIT 1",
                                tableId,
                                lastCommit,
                                time.at().toEpochMilli())
                        : newest(tableId, Math.min(lastCommit, ((AsOf.Commit) point).number()), 1))
                .stream().findFirst();
    }

    /** The hidden versions just after the target changed no row, and may be gone. */
    @Override
    public void rewind(Version target, long lastCommit, Consumer<Undo> each) {
        record Step(long number, @Nullable ByteString json) {}
        long first =
                versions(SELECT + SHOWN + " AND number > ? ORDER BY number LIMIT 1", target.tableId(), target.number())
                        .stream()
                        .mapToLong(Version::number)
                        .findFirst()
                        .orElse(Long.MAX_VALUE);
        read(() -> {
            for (long last = lastCommit; last >= first; ) {
                List<Step> page = sql.list(
                        "SELECT number, undo_json FROM versions WHERE table_id = ? AND number BETWEEN ? AND ? ORDER BY number DESC LIMIT "
                                + PAGE,
                        row -> new Step(
                                row.getLong(1),
                                Optional.ofNullable(row.getBytes(2))
                                        .map(ByteString::wrap)
                                        .orElse(null)),
                        target.tableId(),
                        first,
                        last);
                for (Step step : page) {
                    each.accept(UndoCodec.undo(MAPPER.readTree(
                            step.json() != null ? step.json().toArray() : pieces(target.tableId(), step.number()))));
                    last = step.number() - 1;
                }
            }
            return true;
        });
    }

    private byte[] pieces(long tableId, long number) throws SQLException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        sql.each(
                "SELECT piece FROM undo_pieces WHERE table_id = ? AND number = ? ORDER BY place",
                row -> json.writeBytes(row.getBytes(1)),
                tableId,
                number);
        return json.toByteArray();
    }

    @Override
    public List<String> files(long tableId, long lastCommit) {
        return read(() -> sql.list(
                "SELECT DISTINCT path FROM version_files WHERE table_id = ? AND number <= ?",
                row -> row.getString(1),
                tableId,
                lastCommit));
    }

    @Override
    public long bytes(long tableId) {
        return number("SELECT SUM(bytes) FROM versions WHERE table_id = ?", tableId);
    }

    @Override
    public List<String> unheld(Collection<String> paths) {
        Set<String> left = new LinkedHashSet<>(paths);
        List<String> all = List.copyOf(left);
        return read(() -> {
            for (int start = 0; start < all.size(); start += PATHS_AT_ONCE) {
                List<String> some = all.subList(start, Math.min(all.size(), start + PATHS_AT_ONCE));
                sql.each(
                        "SELECT path FROM version_files WHERE path IN ("
                                + String.join(", ", Collections.nCopies(some.size(), "?")) + ")",
                        row -> left.remove(row.getString(1)),
                        some.toArray());
            }
            if (!left.isEmpty()) {
                sql.each("SELECT path FROM rowsets WHERE path IS NOT NULL", row -> left.remove(row.getString(1)));
            }
            return List.copyOf(left);
        });
    }

    /** 0 for NULL. */
    private long number(String query, Object... parameters) {
        return read(() -> sql.list(query, row -> row.getLong(1), parameters).get(0));
    }

    private List<Version> versions(String query, Object... parameters) {
        return read(() -> sql.list(
                query,
                row -> new Version(
                        row.getLong(1),
                        row.getLong(2),
                        Instant.ofEpochMilli(row.getLong(3)),
                        Version.Role.valueOf(row.getString(4)),
                        row.getString(5),
                        row.getString(6),
                        row.getLong(7),
                        row.getLong(8),
                        row.getLong(9)),
                parameters));
    }

    private static <T> T read(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException | IOException failure) {
            throw Statements.failed("read", failure);
        }
    }

    @Override
    public void close() {
        link.close();
    }
}
