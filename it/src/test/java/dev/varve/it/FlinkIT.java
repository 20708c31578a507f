package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.starrocks.connector.flink.StarRocksSink;
import com.starrocks.connector.flink.table.sink.StarRocksSinkOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.doris.flink.catalog.doris.DorisSchemaFactory;
import org.apache.doris.flink.catalog.doris.FieldSchema;
import org.apache.doris.flink.catalog.doris.TableSchema;
import org.apache.doris.flink.cfg.DorisExecutionOptions;
import org.apache.doris.flink.cfg.DorisOptions;
import org.apache.doris.flink.sink.DorisSink;
import org.apache.doris.flink.sink.schema.SchemaChangeManager;
import org.apache.doris.flink.sink.writer.serializer.SimpleStringSerializer;
import org.apache.doris.flink.tools.cdc.DorisTableConfig;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The Flink sinks of Doris and of StarRocks, with their default settings, in a job that fails after a checkpoint and recovers. */
@Tag("programs")
@Timeout(300)
class FlinkIT {
    private static final int ROWS = 3000;
    private static final AtomicBoolean FAILED = new AtomicBoolean();

    @TempDir
    Path folder;

    private VarveProcess server;

    @BeforeEach
    void start() throws Exception {
        FAILED.set(false);
        try (VarveProcess first = VarveProcess.serve(folder)) {
            create(first);
        }
        // After a restart, the sink is the first to give its password.
        server = VarveProcess.serve(folder);
    }

    private static void create(VarveProcess server) throws SQLException {
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE db",
                    "CREATE USER flink IDENTIFIED BY 'secret'",
                    "GRANT SELECT, INSERT, DELETE ON db.* TO flink",
                    "CREATE TABLE db.t (d DATE NOT NULL, n BIGINT) DUPLICATE KEY (d) PARTITION BY date_trunc('day', d)",
                    "CREATE TABLE db.totals (k INT NOT NULL, total DECIMAL(12, 2), at_time DATETIME(3), word STRING, odd BOOLEAN) UNIQUE KEY (k)");
        }
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theDorisSinkWritesEachRowOnce() throws Exception {
        StreamExecutionEnvironment job = job();
        lines(job)
                .sinkTo(DorisSink.<String>builder()
                        .setDorisOptions(DorisOptions.builder()
                                .setFenodes("127.0.0.1:" + server.httpPort())
                                .setTableIdentifier("db.t")
                                .setUsername("flink")
                                .setPassword("secret")
                                .build())
                        .setDorisExecutionOptions(DorisExecutionOptions.builder()
                                .setLabelPrefix("job")
                                .build())
                        .setSerializer(new SimpleStringSerializer())
                        .build());
        job.execute();
        assertEachRowOnce(server);
    }

    /** As when a job stopped between a checkpoint's two phases. */
    @Test
    void theDorisSinkAbortsWhatAnEarlierRunPrepared() throws Exception {
        Program.run(
                        "curl",
                        "-sS",
                        "-u",
                        "flink:secret",
                        "-H",
                        "label: job_db_t_0_1",
                        "-H",
                        "two_phase_commit: true",
                        "-X",
                        "PUT",
                        "-d",
                        "2031-01-01\t-1",
                        "http://127.0.0.1:" + server.httpPort() + "/api/db/t/_stream_load")
                .succeeded();
        try (Sql sql = server.connect()) {
            assertThat(sql.rows("SHOW TRANSACTION FROM db WHERE status = 'precommitted'"))
                    .hasSize(1);
        }
        theDorisSinkWritesEachRowOnce();
    }

    @Test
    void theDorisSqlSinkAppendsUpdatesAndDeletes() throws Exception {
        runSql(table -> "'connector' = 'doris', 'fenodes' = '127.0.0.1:" + server.httpPort()
                + "', 'table.identifier' = 'db." + table + "'");
        assertEachRowOnce(server);
    }

    /** By default it delivers at least once. */
    @Test
    void theStarRocksSqlSinkAppendsUpdatesAndDeletes() throws Exception {
        runSql(table -> "'connector' = 'starrocks', 'jdbc-url' = 'jdbc:mysql://127.0.0.1:" + server.port()
                + "', 'load-url' = '127.0.0.1:" + server.httpPort() + "', 'database-name' = 'db', 'table-name' = '"
                + table + "'");
        try (Sql sql = server.connect()) {
            assertThat(sql.lines("SELECT COUNT(DISTINCT n) FROM db.t")).containsExactly("" + ROWS);
        }
    }

    @Test
    void theDorisConnectorChangesASchema() throws Exception {
        try (Sql sql = server.connect()) {
            sql.run(
                    "GRANT ALTER ON db.* TO flink",
                    "GRANT CREATE ON made.* TO flink",
                    "INSERT INTO db.t VALUES ('2031-01-01', 7)");
            SchemaChangeManager manager = new SchemaChangeManager(DorisOptions.builder()
                    .setFenodes("127.0.0.1:" + server.httpPort())
                    .setTableIdentifier("db.t")
                    .setUsername("flink")
                    .setPassword("secret")
                    .build());
            FieldSchema added = new FieldSchema("note", "VARCHAR(9)", "12", "a note");
            assertThat(List.of(
                            manager.addColumn("db", "t", added),
                            manager.addColumn("db", "t", added),
                            manager.modifyColumnDataType("db", "t", new FieldSchema("note", "INT", null)),
                            manager.renameColumn("db", "t", "note", "m"),
                            manager.modifyColumnComment("db", "t", "m", "a number"),
                            manager.dropColumn("db", "t", "n")))
                    .containsOnly(true);
            assertThat(sql.lines("SELECT * FROM db.t")).containsExactly("2031-01-01 12");
            assertThat(
                            sql.lines(
                                    "SELECT data_type, column_default, column_comment FROM information_schema.columns WHERE table_name = 't' AND column_name = 'm'"))
                    .containsExactly("int 12 a number");
            TableSchema made = DorisSchemaFactory.createTableSchema(
                    "made",
                    "u",
                    Map.of("id", new FieldSchema("id", "INT", null), "v", new FieldSchema("v", "STRING", null)),
                    List.of("id"),
                    new DorisTableConfig(new HashMap<>()),
                    "from Flink");
            assertThat(manager.createTable(made)).isTrue();
            assertThat(sql.lines("SHOW TABLES FROM made")).containsExactly("u");
        }
    }

    @Test
    void theStarRocksSinkWritesEachRowOnceThroughTwoFrontends() throws Exception {
        try (MySqlProcess mysql = MySqlProcess.start(folder)) {
            Program.run(mysql.client("mysql", "-e", "CREATE DATABASE varve")).succeeded();
            String[] shared = {
                "--catalog",
                Deployment.catalogAt("127.0.0.1:" + mysql.port()),
                "--store",
                folder.resolve("store").toString()
            };
            try (VarveProcess first = VarveProcess.serve(folder.resolve("first"), shared);
                    VarveProcess second = VarveProcess.serve(folder.resolve("second"), shared)) {
                create(first);
                StreamExecutionEnvironment job = job();
                lines(job)
                        .addSink(StarRocksSink.sink(StarRocksSinkOptions.builder()
                                .withProperty("jdbc-url", "jdbc:mysql://127.0.0.1:" + first.port())
                                .withProperty(
                                        "load-url", "127.0.0.1:" + first.httpPort() + ";127.0.0.1:" + second.httpPort())
                                .withProperty("username", "flink")
                                .withProperty("password", "secret")
                                .withProperty("database-name", "db")
                                .withProperty("table-name", "t")
                                .withProperty("sink.semantic", "exactly-once")
                                .withProperty("sink.label-prefix", "job")
                                .build()));
                job.execute();
                assertEachRowOnce(second);
            }
        }
    }

    /** One sink gets every row, and another a total for each size of group, which is deleted when the groups have outgrown it. */
    private void runSql(UnaryOperator<String> options) throws Exception {
        StreamExecutionEnvironment job = job();
        StreamTableEnvironment tables = StreamTableEnvironment.create(job);
        tables.createTemporaryView("numbers", numbers(job));
        String account = ", 'username' = 'flink', 'password' = 'secret')";
        tables.executeSql("CREATE TABLE t (d DATE, n BIGINT) WITH (" + options.apply("t") + account);
        tables.executeSql(
                "CREATE TABLE totals (k INT, total DECIMAL(12, 2), at_time TIMESTAMP(3), word STRING, odd BOOLEAN, PRIMARY KEY (k) NOT ENFORCED) WITH ("
                        + options.apply("totals") + account);
        tables.createStatementSet()
                .addInsertSql(
                        "INSERT INTO t SELECT CAST('2031-01-0' || CAST(1 + f0 % 3 AS STRING) AS DATE), f0 FROM numbers")
                .addInsertSql("""
INSERT INTO totals SELECT k, CAST(SUM(part) AS DECIMAL(12, 2)), TIMESTAMP '2031-01-01 01:02:03.456', 'é', k = 1000
FROM (SELECT CAST(COUNT(*) AS INT) AS k, SUM(f0) AS part FROM numbers GROUP BY f0 % 3) GROUP BY k
""")
                .execute()
                .await();
        assertThat(FAILED).isTrue();
        try (Sql sql = server.connect()) {
            assertThat(sql.lines("SELECT k, total, CAST(at_time AS CHAR), word, odd + 0 FROM db.totals ORDER BY k"))
                    .containsExactly("1000 4498500.00 2031-01-01 01:02:03.456 é 1");
        }
    }

    private static StreamExecutionEnvironment job() {
        Configuration settings = Configuration.fromMap(Map.of(
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "1",
                "execution.checkpointing.interval", "500ms"));
        return StreamExecutionEnvironment.createLocalEnvironment(2, settings);
    }

    private static DataStream<Long> numbers(StreamExecutionEnvironment job) {
        return job.fromSource(
                        new DataGeneratorSource<>(
                                n -> n, ROWS, RateLimiterStrategy.perCheckpoint(ROWS / 5), Types.LONG),
                        WatermarkStrategy.noWatermarks(),
                        "numbers")
                .map(new FailingOnce());
    }

    private static DataStream<String> lines(StreamExecutionEnvironment job) {
        return numbers(job).map(n -> "2031-01-0" + (1 + n % 3) + "\t" + n);
    }

    private static void assertEachRowOnce(VarveProcess server) throws SQLException {

        assertThat(FAILED).isTrue();
        try (Sql sql = server.connect()) {
            assertThat(sql.lines("SELECT COUNT(*), COUNT(DISTINCT n) FROM db.t"))
                    .containsExactly(ROWS + " " + ROWS);
            assertThat(sql.rows("SHOW PARTITIONS FROM db.t")).hasSize(3);
        }
    }

    /** Its number comes in the middle of the third checkpoint's rows. */
    private static final class FailingOnce implements MapFunction<Long, Long> {
        private static final long serialVersionUID = 1;

        @Override
        public Long map(Long n) {
            if (n == ROWS / 4 && !FAILED.getAndSet(true)) {
                throw new IllegalStateException("the failure that the job must recover from");
            }
            return n;
        }
    }
}
