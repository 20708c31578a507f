package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import dev.varve.client.TableName;
import dev.varve.client.binlog.Binlog;
import dev.varve.client.binlog.Position;
import dev.varve.client.binlog.Replica;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a follower asks of the MySQL server itself: its settings, its binlog, its clock, and values that only it can print. */
final class SourceServer {
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1227);
    private static final Set<Integer> BUSY = Set.of(1205, 1213, 1146);

    private final Source source;
    private final Map<String, String> variables = new HashMap<>();
    private final Charsets charsets;
    private final long clockAhead;

    /** It ends the snapshot of {@code source}, which it keeps for its questions. */
    SourceServer(Source source) {
        this.source = source;
        source.rows("SHOW GLOBAL VARIABLES").forEach(row -> variables.put(row.get(0), row.get(1)));
        charsets = new Charsets(source);
        clockAhead = new BigDecimal(source.rows("SELECT UNIX_TIMESTAMP(NOW(3)) * 1000")
                                .get(0)
                                .get(0))
                        .longValue()
                - System.currentTimeMillis();
        try {
            source.session().run("COMMIT");
            source.session().run("SET autocommit = 1, lock_wait_timeout = 1");
        } catch (SQLException failure) {
            throw Source.failed(failure);
        }
    }

    private String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    String database() {
        return stored(source.database());
    }

    boolean isMariaDb() {
        return variable("version").contains("MariaDB");
    }

    boolean logsCascades() {
        return variable("innodb_native_foreign_keys").equals("OFF");
    }

    /** Whose binlog a position is in, and which database of it is followed. */
    String identity() {
        return database() + " on server " + variable(isMariaDb() ? "server_id" : "server_uuid");
    }

    /** The name of a database or table, as the server keeps it. */
    String stored(String name) {
        return variable("lower_case_table_names").equals("1") ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** By its clock, in seconds. */
    long now() {
        return (System.currentTimeMillis() + clockAhead) / 1000;
    }

    void requireRowLog() {
        if (!variable("log_bin").equals("ON")) {
            throw new Failure(
                    "The source writes no binlog (log_bin is OFF); start it with --log-bin --binlog-format=ROW");
        }
        require("binlog_format", "ROW");
        require("binlog_row_image", "FULL");
        require("binlog_row_value_options", "");
        require("log_bin_compress", "OFF");
        if (variable("lower_case_table_names").equals("2")) {
            throw new Failure(
                    "A source with lower_case_table_names = 2 cannot be followed, as its binlog may spell a name in any case; follow a replica of it that has 0 or 1");
        }
        List<String> status = status();
        if ((!status.get(2).isEmpty() && !List.of(status.get(2).split(",", -1)).contains(database()))
                || List.of(status.get(3).split(",", -1)).contains(database())) {
            throw new Failure("The source leaves " + database()
                    + " out of its binlog; change its binlog-do-db or binlog-ignore-db");
        }
        if (variable("log_slave_updates").equals("OFF")
                && !ifAllowed("SHOW REPLICA STATUS").isEmpty()) {
            throw new Failure(
                    "The source is a replica, and does not log what it receives; start it with --log-slave-updates");
        }
    }

    private void require(String name, String value) {
        if (!variables.getOrDefault(name, value).equals(value)) {
            throw new Failure("The source has " + name + " = " + variable(name) + ", and following needs "
                    + Failure.quote(value) + "; run SET "
                    + (isMariaDb() ? "GLOBAL " : "PERSIST ") + name + " = " + Failure.quote(value)
                    + (isMariaDb() ? ", put it in the server's options," : "") + " and let the writers connect again");
        }
    }

    private List<List<String>> ifAllowed(String query) {
        try {
            return source.session().rows(query);
        } catch (SQLException failure) {
            if (Failure.isLostConnection(failure)) {
                throw Source.failed(failure);
            }
            return List.of();
        }
    }

    /** Of the binlog, now. */
    Position end() {
        List<String> status = status();
        return new Position(status.get(0), Long.parseLong(status.get(1)), 0);
    }

    private List<String> status() {
        boolean isOld = isMariaDb() || variable("version").matches("(5|8\\.[01])\\..*");
        try {
            return source.session()
                    .rows(isOld ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS")
                    .get(0);
        } catch (SQLException failure) {
            if (DENIED.contains(failure.getErrorCode())) {
                throw new Failure(
                        "The account may not see where the binlog ends; grant it REPLICATION CLIENT", failure);
            }
            throw Source.failed(failure);
        }
    }

    Binlog read(Position from) throws SQLException, IOException, InterruptedException {
        return Binlog.open(Replica.like(source.session().connection()), from);
    }

    /**
     * Gives {@code reader} a new snapshot, and returns the position at which these tables were as it sees them. MariaDB knows it.
     * MySQL writes a transaction to the binlog before snapshots see it, so there the writers must wait for a moment.
     */
    Position snapshot(Source reader, Collection<String> tables, Report report) throws InterruptedException {
        Set<String> denied = new HashSet<>();
        for (int attempt = 0; ; attempt++) {
            List<String> locks = locks(tables).stream()
                    .filter(lock -> !denied.contains(lock))
                    .toList();
            if (locks.isEmpty()) {
                throw new Failure(
                        "To find the copy's place in the binlog, writers must wait for a moment; grant the account RELOAD or LOCK TABLES");
            }
            String lock = locks.get(attempt % locks.size());
            try {
                source.session().run(lock);
                try {
                    reader.renew();
                    // The rows of a prepared transaction are before the position, and not in the snapshot.
                    if (tables.isEmpty() || ifAllowed("XA RECOVER").isEmpty()) {
                        return isMariaDb() ? seenBy(reader) : end();
                    }
                } finally {
                    source.session().run("UNLOCK TABLES");
                }
            } catch (SQLException failure) {
                if (DENIED.contains(failure.getErrorCode())) {
                    denied.add(lock);
                    continue;
                } else if (!BUSY.contains(failure.getErrorCode())) {
                    throw Source.failed(failure);
                }
            }
            report.note("Waiting for a long statement, or an open or prepared transaction, to end in MySQL");
            Thread.sleep(Math.min(30_000, 1000L * (attempt + 1)));
        }
    }

    /** Locking several tables can make a writer the victim of a deadlock, so then the global lock comes first. */
    private List<String> locks(Collection<String> tables) {
        List<String> present = source
                .rows(
                        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type <> 'VIEW'")
                .stream()
                .map(row -> row.get(0))
                .filter(tables::contains)
                .toList();
        if (isMariaDb() || tables.isEmpty()) {
            return List.of("DO 0");
        }
        String global = "FLUSH TABLES WITH READ LOCK";
        String each = present.stream()
                .map(table -> TableName.identifier(table) + " READ")
                .collect(Collectors.joining(", ", "LOCK TABLES ", ""));
        return present.isEmpty()
                ? List.of("DO 0")
                : present.size() == 1 ? List.of(each, global) : List.of(global, each);
    }

    private static Position seenBy(Source reader) {
        Map<String, String> status = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        reader.rows("SHOW STATUS LIKE 'binlog_snapshot_%'").forEach(row -> status.put(row.get(0), row.get(1)));
        return new Position(
                Objects.requireNonNull(status.get("binlog_snapshot_file")),
                Long.parseLong(Objects.requireNonNull(status.get("binlog_snapshot_position"))),
                0);
    }

    Charsets charsets() {
        return charsets;
    }

    /** The value of an expression, in UTF-8. */
    byte[] evaluate(String expression) {
        return source.rows("SELECT " + expression).get(0).get(0).getBytes(UTF_8);
    }
}
