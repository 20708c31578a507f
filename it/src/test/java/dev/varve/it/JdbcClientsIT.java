package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both Connector/J families, with statements prepared by the driver and by the server, with TLS and without. */
class JdbcClientsIT {
    enum Driver {
        MYSQL("mysql", ""),
        MYSQL_WITH_SHOW("mysql", "useInformationSchema=false&sslMode=DISABLED"),
        MYSQL_PREPARED("mysql", "useServerPrepStmts=true&emulateUnsupportedPstmts=false&rewriteBatchedStatements=true"),
        MYSQL_CURSOR("mysql", "useCursorFetch=true&defaultFetchSize=2&emulateUnsupportedPstmts=false"),
        MARIADB("mariadb", ""),
        MARIADB_PREPARED("mariadb", "useServerPrepStmts=true&sslMode=trust");

        private final String scheme;
        private final String options;

        Driver(String scheme, String options) {
            this.scheme = scheme;
            this.options = options;
        }

        Sql connect() throws SQLException {
            return new Sql(DriverManager.getConnection(
                    "jdbc:" + scheme + "://127.0.0.1:" + server.port() + "/shop?" + options, "app", "secret"));
        }
    }

    private record Cell(String type, Object value) {}

    private static final List<Cell> CELLS = List.of(
            new Cell("BOOLEAN", true),
            new Cell("TINYINT", -128),
            new Cell("SMALLINT UNSIGNED", 65_535),
            new Cell("MEDIUMINT", -8_388_608),
            new Cell("INT", Integer.MIN_VALUE),
            new Cell("BIGINT", Long.MIN_VALUE),
            new Cell("BIGINT UNSIGNED", new BigInteger("18446744073709551615")),
            new Cell("DECIMAL(30, 4)", new BigDecimal("-12345678901234567890.1200")),
            new Cell("FLOAT", 1.5f),
            new Cell("DOUBLE", 1e-300),
            new Cell("VARCHAR(30)", "'); -- ? \\ \0 杭州😀"),
            new Cell("BLOB", new byte[] {0, -1, '\'', '\\', -61}),
            new Cell("DATE", LocalDate.of(2024, 2, 29)),
            new Cell("DATETIME(6)", LocalDateTime.parse("2031-03-04T05:06:07.000008")),
            new Cell("DATETIME", LocalDateTime.parse("2031-03-04T00:00:00")),
            new Cell("TIME(3)", LocalTime.parse("23:59:58.125")),
            new Cell("JSON", "{\"a\": [1, null]}"));

    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE shop",
                    "CREATE USER app IDENTIFIED BY 'secret'",
                    "GRANT SELECT, INSERT, CREATE ON shop.* TO app",
                    "CREATE TABLE shop.orders (id INT NOT NULL, day DATE NOT NULL, price DECIMAL(8, 2) COMMENT 'net', PRIMARY KEY (id, day)) PARTITION BY date_trunc('day', day)",
                    IntStream.range(0, 7)
                            .mapToObj(i -> "(" + i + ", '2031-01-0" + (i + 1) + "', " + i + ".5)")
                            .collect(Collectors.joining(",", "INSERT INTO shop.orders VALUES ", "")));
        }
    }

    @AfterAll
    static void stop() {
        server.close();
        assertThat(server.output()).doesNotContain("ERROR");
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeComesBackAsItWasBound(Driver driver) throws Exception {
        String table = "types_" + driver;
        try (Sql sql = driver.connect()) {
            sql.run(IntStream.range(0, CELLS.size())
                    .mapToObj(i -> "c" + i + " " + CELLS.get(i).type())
                    .collect(Collectors.joining(",", "CREATE TABLE " + table + " (", ")")));
            try (PreparedStatement insert = sql.connection()
                    .prepareStatement("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(CELLS.size() - 1) + ")")) {
                for (boolean nulls : List.of(false, true)) {
                    for (int i = 0; i < CELLS.size(); i++) {
                        Object value = CELLS.get(i).value();
                        insert.setObject(
                                i + 1, nulls ? null : value instanceof BigInteger big ? new BigDecimal(big) : value);
                    }
                    insert.addBatch();
                }
                assertThat(insert.executeBatch()).hasSize(2);
            }
            try (PreparedStatement select =
                            sql.connection().prepareStatement("SELECT * FROM " + table + " ORDER BY c0 DESC");
                    ResultSet rows = select.executeQuery()) {
                for (boolean nulls : List.of(false, true)) {
                    assertThat(rows.next()).isTrue();
                    for (int i = 0; i < CELLS.size(); i++) {
                        Cell cell = CELLS.get(i);
                        assertThat(
                                        nulls
                                                ? rows.getObject(i + 1)
                                                : rows.getObject(
                                                        i + 1, cell.value().getClass()))
                                .as(cell.type())
                                .isEqualTo(nulls ? null : cell.value());
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStatementRunsAgainWithOtherValues(Driver driver) throws Exception {
        try (Sql sql = driver.connect();
                PreparedStatement select =
                        sql.connection().prepareStatement("SELECT id FROM orders WHERE day >= ? ORDER BY id LIMIT ?")) {
            for (int first : List.of(0, 4, 7)) {
                select.setObject(1, LocalDate.of(2031, 1, 1 + first));
                select.setInt(2, 5);
                assertThat(column(select.executeQuery(), "id"))
                        .isEqualTo(IntStream.range(first, 7)
                                .limit(5)
                                .mapToObj(Integer::toString)
                                .toList());
            }
            assertThat(select.getMetaData().getColumnType(1)).isEqualTo(Types.INTEGER);
        }
    }

    @ParameterizedTest
    @EnumSource
    void metadataDescribesTablesColumnsAndKeys(Driver driver) throws Exception {
        try (Sql sql = driver.connect()) {
            DatabaseMetaData meta = sql.connection().getMetaData();
            assertThat(meta.getDatabaseMajorVersion()).isEqualTo(8);
            assertThat(column(meta.getCatalogs(), "TABLE_CAT")).contains("shop");
            assertThat(column(meta.getTables("shop", null, "ord%", new String[] {"TABLE"}), "TABLE_NAME"))
                    .containsExactly("orders");
            assertThat(column(meta.getColumns("shop", null, "orders", "%"), "TYPE_NAME"))
                    .containsExactly("INT", "DATE", "DECIMAL");
            assertThat(column(meta.getColumns("shop", null, "orders", "price"), "REMARKS"))
                    .containsExactly("net");
            assertThat(column(meta.getPrimaryKeys("shop", null, "orders"), "COLUMN_NAME"))
                    .containsExactlyInAnyOrder("id", "day");
            assertThat(column(meta.getIndexInfo("shop", null, "orders", false, true), "COLUMN_NAME"))
                    .containsExactly("id", "day");
            assertThat(column(
                            meta.getBestRowIdentifier("shop", null, "orders", DatabaseMetaData.bestRowSession, true),
                            "COLUMN_NAME"))
                    .containsExactlyInAnyOrder("id", "day");
            for (ResultSet none : List.of(
                    meta.getImportedKeys("shop", null, "orders"),
                    meta.getExportedKeys("shop", null, "orders"),
                    meta.getVersionColumns("shop", null, "orders"),
                    meta.getProcedures("shop", null, "%"),
                    meta.getProcedureColumns("shop", null, "%", "%"),
                    meta.getFunctions("shop", null, "%"))) {
                assertThat(none.next()).isFalse();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_PREPARED", "MARIADB_PREPARED"})
    void streamsGoAsLongDataAndComeBackInSeveralPackets(Driver driver) throws Exception {
        byte[] bytes = new byte[17 << 20];
        new Random(1).nextBytes(bytes);
        try (Sql sql = driver.connect();
                PreparedStatement select = sql.connection().prepareStatement("SELECT ?, ?")) {
            int length = driver == Driver.MYSQL_PREPARED ? bytes.length : 1 << 20;
            select.setBinaryStream(1, new ByteArrayInputStream(bytes, 0, length));
            select.setCharacterStream(2, new StringReader("naïve"));
            ResultSet row = select.executeQuery();
            assertThat(row.next()).isTrue();
            assertThat(Arrays.equals(row.getBytes(1), Arrays.copyOf(bytes, length)))
                    .isTrue();
            assertThat(row.getString(2)).isEqualTo("naïve");
        }
    }

    @Test
    void aCursorStaysOpenWhileItsConnectionWorksOn() throws Exception {
        try (Sql sql = Driver.MYSQL_CURSOR.connect();
                PreparedStatement select = sql.connection()
                        .prepareStatement("SELECT a.id FROM orders a, orders b, orders c, orders d, orders e")) {
            select.setFetchSize(1000);
            ResultSet rows = select.executeQuery();
            assertThat(rows.next()).isTrue();
            sql.run("CREATE TABLE beside (n INT)", "INSERT INTO beside VALUES (1)");
            assertThat(sql.number("SELECT COUNT(*) FROM beside")).isOne();
            assertThat(column(rows, "id")).hasSize(7 * 7 * 7 * 7 * 7 - 1);
        }
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        try (rows) {
            List<String> cells = new ArrayList<>();
            while (rows.next()) {
                cells.add(rows.getString(label));
            }
            return cells;
        }
    }
}
