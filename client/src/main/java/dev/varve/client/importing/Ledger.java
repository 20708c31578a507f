package dev.varve.client.importing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.binlog.Position;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a follower keeps in the database that it fills: its position, its lag, and what it knows of each table.
 *
 * <ul>
 *   <li>A table that is not <i>stale</i> has exactly the rows that it had in MySQL at the position. A stale one is to be copied.
 *   <li>So rows and the position change in one transaction, and DDL, which cannot share one, runs only on stale tables.
 *   <li>Each transaction updates the position's row, provided that it still names this follower and this connection's turn. So
 *       of two followers only the later commits, and a commit whose answer was lost is seen by the next turn or fails.
 *   <li>After any failure this object may be ahead of what is stored, and is given up with its connection.
 * </ul>
 */
final class Ledger {
    private static final String POSITION = "_varve_follow";
    private static final String TABLES = "_varve_follow_tables";
    private static final String LAG = "_varve_lag";

    /** A follower with nothing to write says this often that it is alive. */
    static final Duration BEAT = Duration.ofSeconds(10);

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Target target;
    private final Session session;
    private final String follower;
    private final Map<String, Entry> entries = new TreeMap<>();
    private long turn;
    private String source = "";
    private String options = "";
    private Optional<Position> position = Optional.empty();

    /**
     * @param made whether what has this name in Varve is the follower's to replace
     * @param layout null for a view, or a table that is left out
     */
    private record Entry(
            boolean made, boolean stale, @Nullable Layout layout) {}

    /** Statements on Varve. */
    interface Work {
        void run() throws SQLException;
    }

    Ledger(Target target, String follower) {
        this.target = target;
        this.follower = follower;
        session = target.session();
    }

    static boolean isOwn(String name) {
        return name.equals(POSITION) || name.equals(TABLES) || name.equals(LAG);
    }

    /** Empty if the database was never followed. */
    Optional<String> followedSource() throws SQLException {
        return session.tables(target.database()).contains(POSITION)
                ? session.strings("SELECT source FROM " + target.sql(POSITION) + " WHERE binlog_file <> ''").stream()
                        .findFirst()
                : Optional.empty();
    }

    /** Takes over from any other follower. */
    void claim() throws SQLException {
        session.run(
                "CREATE TABLE IF NOT EXISTS " + target.sql(TABLES)
                        + " (name VARCHAR(64) NOT NULL PRIMARY KEY, made INT NOT NULL, stale INT NOT NULL, layout LONGTEXT NOT NULL) COLLATE utf8mb4_0900_bin");
        session.run(
                "CREATE TABLE IF NOT EXISTS " + target.sql(POSITION)
                        + " (id INT NOT NULL PRIMARY KEY, follower CHAR(36) NOT NULL, turn BIGINT NOT NULL, source TEXT NOT NULL, options TEXT NOT NULL,"
                        + " binlog_file TEXT NOT NULL, binlog_offset BIGINT NOT NULL, binlog_began BIGINT NOT NULL,"
                        + " state VARCHAR(9) NOT NULL, message TEXT NOT NULL, behind BIGINT, seen BIGINT NOT NULL) COLLATE utf8mb4_0900_bin");
        String silence = "(UNIX_TIMESTAMP() - seen)";
        String isSilent = silence + " > " + BEAT.multipliedBy(2).toSeconds();
        session.run("CREATE SQL SECURITY INVOKER VIEW IF NOT EXISTS " + target.sql(LAG)
                + " AS SELECT IF(state = 'following' AND " + isSilent
                + ", 'silent', state) AS state, behind + IF(state <> 'following' OR " + isSilent + ", " + silence
                + ", 0) AS lag_seconds, binlog_file, binlog_offset, message FROM " + target.sql(POSITION));
        session.update(
                "INSERT INTO " + target.sql(POSITION) + " VALUES (1, ?, 0, '', '', '', 0, 0, 'copying', '', NULL, 0)"
                        + " ON DUPLICATE KEY UPDATE follower = ?, turn = turn + 1",
                follower,
                follower);
    }

    /** Begins this connection's turn, and reads what the earlier ones have committed. */
    void resume() throws SQLException {
        session.update("UPDATE " + target.sql(POSITION) + " SET turn = turn + 1 WHERE follower = ?", follower);
        List<String> row = session
                .rows(
                        "SELECT turn, source, options, binlog_file, binlog_offset, binlog_began FROM "
                                + target.sql(POSITION) + " WHERE follower = ?",
                        follower)
                .stream()
                .findFirst()
                .orElseThrow(this::takenOver);
        turn = Long.parseLong(row.get(0));
        source = row.get(1);
        options = row.get(2);
        position = row.get(3).isEmpty()
                ? Optional.empty()
                : Optional.of(new Position(row.get(3), Long.parseLong(row.get(4)), Long.parseLong(row.get(5))));
        for (List<String> entry : session.rows("SELECT name, made, stale, layout FROM " + target.sql(TABLES))) {
            try {
                entries.put(
                        entry.get(0),
                        new Entry(
                                entry.get(1).equals("1"),
                                entry.get(2).equals("1"),
                                JSON.readValue(entry.get(3), Layout.class)));
            } catch (JsonProcessingException damaged) {
                entries.put(entry.get(0), new Entry(entry.get(1).equals("1"), true, null));
            }
        }
    }

    /** Empty until the first copy is made. */
    Optional<Position> position() {
        return position;
    }

    String source() {
        return source;
    }

    String options() {
        return options;
    }

    Set<String> names() {
        return names(entry -> true);
    }

    Set<String> stale() {
        return names(Entry::stale);
    }

    Set<String> made() {
        return names(Entry::made);
    }

    private Set<String> names(Predicate<Entry> test) {
        return entries.entrySet().stream()
                .filter(entry -> test.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The tables whose changes are applied. */
    Map<String, Layout> followed() {
        Map<String, Layout> layouts = new TreeMap<>();
        entries.forEach((name, entry) -> {
            if (!entry.stale() && entry.layout() != null) {
                layouts.put(name, entry.layout());
            }
        });
        return layouts;
    }

    void begin() throws SQLException {
        session.run("START TRANSACTION");
    }

    /** Ends a transaction of rows. {@code behind} is how many seconds ago MySQL was as the tables now are. */
    void commit(Position reached, long behind) throws SQLException {
        move(reached);
        change("state = 'following', message = '', behind = ?, seen = UNIX_TIMESTAMP()", behind);
        session.run("COMMIT");
    }

    /** Ends a transaction of rows while some tables are yet to be replaced. */
    void commit(Position reached) throws SQLException {
        move(reached);
        session.run("COMMIT");
    }

    private void move(Position reached) throws SQLException {
        change(
                "binlog_file = ?, binlog_offset = ?, binlog_began = ?",
                reached.file(),
                reached.offset(),
                reached.began());
        position = Optional.of(reached);
    }

    /** Commits the changes that {@code work} makes through this ledger. */
    void write(Work work) throws SQLException {
        begin();
        work.run();
        change("turn = turn + 1");
        turn++;
        session.run("COMMIT");
    }

    /** Runs DDL, while no other follower can take over. It may rewrite the tables {@code altered}. */
    void alone(Collection<String> altered, Work work) throws SQLException {
        session.run(Stream.concat(Stream.of(POSITION), altered.stream())
                .map(table -> target.sql(table) + " WRITE")
                .collect(Collectors.joining(", ", "LOCK TABLES ", "")));
        try {
            change("turn = turn");
            work.run();
        } finally {
            session.run("UNLOCK TABLES");
        }
    }

    void describe(String newSource, String newOptions) throws SQLException {
        change("source = ?, options = ?", newSource, newOptions);
        source = newSource;
        options = newOptions;
    }

    void forgetPosition() throws SQLException {
        change("binlog_file = ''");
        position = Optional.empty();
    }

    void say(String state, String message) throws SQLException {
        change("state = ?, message = ?", state, message);
    }

    void markStale(Collection<String> names) throws SQLException {
        for (String name : names) {
            Entry entry = entries.get(name);
            if (entry == null || !entry.stale()) {
                put(name, new Entry(entry != null && entry.made(), true, null));
            }
        }
    }

    /** They are stale, and what has their names from now on is the follower's. */
    void markMaking(Collection<String> names) throws SQLException {
        for (String name : names) {
            put(name, new Entry(true, true, null));
        }
    }

    void markMade(String name, @Nullable Layout layout) throws SQLException {
        put(name, new Entry(true, false, layout));
    }

    void forget(String name) throws SQLException {
        session.update("DELETE FROM " + target.sql(TABLES) + " WHERE name = ?", name);
        entries.remove(name);
    }

    private void put(String name, Entry entry) throws SQLException {
        try {
            session.update(
                    (entries.containsKey(name) ? "REPLACE" : "INSERT") + " INTO " + target.sql(TABLES)
                            + " VALUES (?, ?, ?, ?)",
                    name,
                    entry.made() ? 1 : 0,
                    entry.stale() ? 1 : 0,
                    JSON.writeValueAsString(entry.layout()));
        } catch (JsonProcessingException failure) {
            throw new IllegalStateException(failure);
        }
        entries.put(name, entry);
    }

    /** Rolls back what is open, and records why the follower stops. Fails if the reason is that another has taken over. */
    void stop(String reason) throws SQLException {
        session.run("ROLLBACK");
        if (session.update(
                        "UPDATE " + target.sql(POSITION) + " SET state = 'stopped', message = ? WHERE follower = ?",
                        reason,
                        follower)
                != 1) {
            throw takenOver();
        }
    }

    private void change(String assignments, Object... values) throws SQLException {
        Object[] parameters =
                Stream.concat(Arrays.stream(values), Stream.of(follower, turn)).toArray();
        if (session.update(
                        "UPDATE " + target.sql(POSITION) + " SET " + assignments + " WHERE follower = ? AND turn = ?",
                        parameters)
                != 1) {
            throw takenOver();
        }
    }

    private Failure takenOver() {
        return new Failure("Another follower of " + target.database() + " has taken over");
    }
}
