package dev.varve.it;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The collation and the time zone under which {@link DifferentialIT} asks both servers. */
enum Setting {
    BYTES_IN_UTC("utf8mb4_0900_bin", "+00:00"),
    /** MySQL's default collation, in a zone with summer time. */
    DEFAULTS_IN_BERLIN("utf8mb4_0900_ai_ci", "Europe/Berlin");

    /** MySQL's own tables end here too. */
    private static final Instant LAST_CHANGE = Instant.ofEpochSecond(Integer.MAX_VALUE);

    private final String collation;
    private final String zone;

    Setting(String collation, String zone) {
        this.collation = collation;
        this.zone = zone;
    }

    /** Makes the database, whose TIMESTAMP values are written in UTC. */
    void create(int port, List<String> tables) throws SQLException {
        try (Sql sql = connect(port)) {
            sql.run(
                    "DROP DATABASE IF EXISTS diff",
                    "CREATE DATABASE diff COLLATE " + collation,
                    "USE diff",
                    "SET time_zone = '+00:00'");
            sql.run(tables.toArray(String[]::new));
        }
    }

    /** Under the second setting Varve's rows are in files, whose statistics the engine plans with. Small ones would stay in the catalog. */
    void store(int varvePort) throws SQLException {
        try (Sql sql = open(varvePort)) {
            for (String table : this == BYTES_IN_UTC ? List.<String>of() : List.of("v", "a", "b")) {
                sql.run(
                        "ALTER TABLE " + table + " ADD COLUMN ballast TEXT",
                        "UPDATE " + table + " SET ballast = REPEAT('x', 60000)",
                        "ALTER TABLE " + table + " DROP COLUMN ballast");
            }
        }
    }

    Sql open(int port) throws SQLException {
        Sql sql = connect(port);
        sql.run("USE diff", "SET time_zone = '" + zone + "', group_concat_max_len = 1000000");
        return sql;
    }

    /** Gives a new MySQL server what Varve has built in. */
    void equip(int mysqlPort) throws SQLException {
        try (Sql sql = connect(mysqlPort)) {
            sql.run("USE mysql");
            // From 9.6 on, MD5 and SHA1 are in a component.
            if (Answer.of(sql.connection(), "SELECT MD5('')").error() != 0) {
                sql.run("INSTALL COMPONENT 'file://component_classic_hashing'");
            }
            if (Answer.of(sql.connection(), "SELECT CONVERT_TZ(NOW(), '+00:00', '" + zone + "')")
                    .rows()
                    .equals(List.of(List.of(Answer.NULL)))) {
                loadZone(sql);
            }
        }
    }

    /** From Java's rules, for a zone that has had two offsets since 1970. */
    private void loadZone(Sql sql) throws SQLException {
        ZoneRules rules = ZoneId.of(zone).getRules();
        List<String> changes = new ArrayList<>();
        SortedSet<Integer> offsets = new TreeSet<>();
        for (ZoneOffsetTransition change = rules.nextTransition(Instant.EPOCH);
                change.getInstant().isBefore(LAST_CHANGE);
                change = rules.nextTransition(change.getInstant())) {
            offsets.add(change.getOffsetAfter().getTotalSeconds());
            changes.add("(1, " + change.toEpochSecond() + ", " + (rules.isDaylightSavings(change.getInstant()) ? 1 : 0)
                    + ")");
        }
        sql.run(
                "INSERT INTO time_zone VALUES (1, 'N')",
                "INSERT INTO time_zone_name VALUES ('" + zone + "', 1)",
                "INSERT INTO time_zone_transition_type VALUES (1, 0, " + offsets.first() + ", 0, 'winter'), (1, 1, "
                        + offsets.last() + ", 1, 'summer')",
                "INSERT INTO time_zone_transition VALUES " + String.join(", ", changes));
    }

    private Sql connect(int port) throws SQLException {
        Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/?jdbcCompliantTruncation=false&sslMode=DISABLED", "root", ""));
        sql.run("SET NAMES utf8mb4 COLLATE " + collation);
        return sql;
    }
}
