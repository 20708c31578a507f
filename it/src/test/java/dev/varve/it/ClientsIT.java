package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients connect, load and query. */
class ClientsIT {
    private static final String TABLE =
            " (ts DATETIME NOT NULL, note VARCHAR(20), price DECIMAL(6, 2)) PARTITION BY date_trunc('day', ts)";

    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run("CREATE DATABASE shop");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "varve"})
    void aPooledDriverWritesAndReadsTypedValues(String driver) throws Exception {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:" + driver + "://127.0.0.1:" + server.port() + "/shop");
        config.setUsername("root");
        config.setAutoCommit(false);
        LocalDateTime time = LocalDateTime.of(2031, 3, 4, 5, 6, 7);
        try (HikariDataSource pool = new HikariDataSource(config);
                Sql sql = new Sql(pool.getConnection())) {
            sql.run("CREATE TABLE pooled_" + driver + TABLE);
            try (PreparedStatement insert =
                    sql.connection().prepareStatement("INSERT INTO pooled_" + driver + " VALUES (?, ?, ?)")) {
                insert.setObject(1, time);
                insert.setString(2, "it's \\ \"杭州\"\n");
                insert.setBigDecimal(3, new BigDecimal("12.5"));
                assertThat(insert.executeUpdate()).isOne();
                sql.connection().rollback();
                assertThat(insert.executeUpdate()).isOne();
                sql.connection().commit();
            }
            try (Connection second = pool.getConnection();
                    Statement statement = second.createStatement();
                    ResultSet row = statement.executeQuery("SELECT * FROM pooled_" + driver)) {
                assertThat(row.next()).isTrue();
                assertThat(List.of(row.getObject(1), row.getObject(2), row.getObject(3)))
                        .containsExactly(time, "it's \\ \"杭州\"\n", new BigDecimal("12.50"));
                assertThat(row.next()).isFalse();
            }
        }
    }

    @Test
    void aQueryTimeoutStopsTheQueryAndLeavesTheConnectionUsable() throws Exception {
        try (Sql sql = server.connect();
                Statement statement = sql.connection().createStatement()) {
            sql.run(
                    "CREATE TABLE shop.wide (n INT)",
                    IntStream.range(0, 2000)
                            .mapToObj(n -> "(" + n + ")")
                            .collect(Collectors.joining(",", "INSERT INTO shop.wide VALUES ", "")));
            String endless =
                    "SELECT MAX(a.n * b.n - c.n * d.n) FROM shop.wide a, shop.wide b, shop.wide c, shop.wide d";
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute(endless)).isInstanceOf(SQLTimeoutException.class);
            sql.run("SET max_execution_time = 200");
            assertThatThrownBy(() -> sql.run(endless))
                    .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                            .isEqualTo(3024));
            assertThat(sql.number("SELECT 1")).isOne();
        }
    }

    @Tag("programs")
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aShellRunsAScript(String shell) throws Exception {
        Path script = Files.writeString(folder.resolve(shell + ".sql"), """
                -- a comment
                USE shop;
                CREATE TABLE %1$s_t%2$s;
                INSERT INTO %1$s_t VALUES ('2031-01-01 10:00:00', 'naïve', 1.5), ('2031-01-02', NULL, 2);
                SELECT * FROM %1$s_t ORDER BY ts;
                SELECT PARTITION_NAME FROM information_schema.partitions WHERE TABLE_NAME = '%1$s_t' ORDER BY 1;
                SELECT * FROM nowhere;
                """.formatted(shell, TABLE));
        Program run = Program.run(server.client(shell, "--unbuffered").redirectInput(script.toFile()));
        assertThat(run.output())
                .startsWith("""
                ts\tnote\tprice
                2031-01-01 10:00:00\tnaïve\t1.50
                2031-01-02 00:00:00\tNULL\t2.00
                PARTITION_NAME
                p20310101
                p20310102
                """)
                .contains("ERROR 1146 (42S02) at line 7: Table 'shop.nowhere' doesn't exist");
    }

    @Tag("programs")
    @Test
    void pyMySqlWorksWithAutocommitOff() throws Exception {
        String script = """
                import sys, pymysql
                with pymysql.connect(host="127.0.0.1", port=int(sys.argv[1]), user="root", database="shop") as connection:
                    cursor = connection.cursor()
                    cursor.execute("CREATE TABLE python" + sys.argv[2])
                    for end in (connection.rollback, connection.commit):
                        cursor.executemany("INSERT INTO python VALUES (%s, %s, %s)", [("2031-01-01", "a'b", 1), ("2031-01-02", None, 2.5)])
                        end()
                    cursor.execute("SELECT MAX(ts), MAX(note), SUM(price), COUNT(*) FROM python")
                    print(cursor.fetchone())
                """;
        assertThat(Program.run("/usr/bin/python3", "-c", script, "" + server.port(), TABLE)
                        .succeeded())
                .isEqualTo("(datetime.datetime(2031, 1, 2, 0, 0), \"a'b\", Decimal('3.50'), 2)\n");
    }
}
