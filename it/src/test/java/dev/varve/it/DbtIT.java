package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** dbt builds a project through Varve's adapter, as pip installs that, with an account that has only the privileges which the guide names. */
@Tag("programs")
@Timeout(300)
class DbtIT {
    private static final String PASSWORD = "sécret";

    @TempDir
    Path folder;

    private VarveProcess server;

    @BeforeEach
    void copy() throws IOException {
        PathUtils.copyDirectory(Path.of("../dbt"), Files.createDirectory(folder.resolve("adapter")));
        PathUtils.copyDirectory(Path.of("src/test/resources/dbt"), Files.createDirectory(folder.resolve("project")));
    }

    @Test
    void theAdapterIsWellTyped() throws Exception {
        python("adapter", "mypy", "src").succeeded();
    }

    @Test
    void aProjectIsBuiltChangedAndBuiltAgain() throws Exception {
        python(
                        "adapter",
                        "pip",
                        "install",
                        "--no-index",
                        "--no-deps",
                        "--no-build-isolation",
                        "--disable-pip-version-check",
                        "--target",
                        "../installed",
                        ".")
                .succeeded();
        try (VarveProcess started = VarveProcess.serve(folder);
                Sql sql = started.connect()) {
            server = started;
            sql.run(
                    "CREATE USER builder IDENTIFIED BY '" + PASSWORD + "'",
                    "CREATE USER first, second",
                    "GRANT SELECT ON raw.* TO builder",
                    "GRANT ALL ON marts.* TO builder WITH GRANT OPTION",
                    "GRANT ALL ON marts_dbt_test__audit.* TO builder",
                    "CREATE DATABASE raw",
                    "CREATE TABLE raw.orders (id INT, customer INT, day DATE, total DECIMAL(9, 2), note VARCHAR(3), gone INT)",
                    "INSERT INTO raw.orders VALUES (1, 1, '2031-01-01', 10, 'a', 0), (2, 1, '2031-01-02', 20, 'b', 0), (3, 2, '2031-01-02', 30, 'c', 0)");
            assertThat(dbt("run", "--select", "+revenue").output())
                    .contains("'grants' needs an account with CREATE USER");
            sql.run("GRANT CREATE USER ON *.* TO builder");
            assertThat(dbt("build").succeeded()).contains("WARN=0 ERROR=0 SKIP=0");
            sql.run("USE marts");
            assertFirstBuild(sql);

            sql.run(
                    "ALTER TABLE raw.orders DROP COLUMN gone, ADD COLUMN added TEXT, MODIFY COLUMN note VARCHAR(20)",
                    "DELETE FROM raw.orders WHERE id < 3",
                    "UPDATE raw.orders SET total = 31, note = 'changed'",
                    "INSERT INTO raw.orders VALUES (4, 2, '2031-01-03', 40, 'a longer note', 'new')");
            dbt("build", "--vars", "{priced: table, reader: second}").succeeded();
            assertSecondBuild(sql);

            Program failed = dbt("run", "--full-refresh", "--vars", "{hook: select nonsense}");
            assertThat(failed.output()).contains("Unknown column 'nonsense'", "ERROR=1");
            assertThat(sql.lines("SELECT id FROM upserted ORDER BY id")).containsExactly("3", "4");
            assertThat(sql.lines("SHOW FULL TABLES")).hasSize(11).contains("priced VIEW");

            sql.run("UPDATE raw.orders SET customer = NULL WHERE id = 4");
            assertThat(dbt("run", "--select", "revenue").output()).contains("ERROR=1", "cannot be null");
            assertThat(sql.lines("SELECT * FROM revenue"))
                    .as("a failed build leaves the table")
                    .containsExactly("2 71.00");

            dbt("docs", "generate", "--no-compile").succeeded();
            JsonNode catalog = new ObjectMapper()
                    .readTree(folder.resolve("project/target/catalog.json").toFile());
            assertThat(catalog.at("/nodes/model.shop.revenue/metadata/comment").asText())
                    .isEqualTo("What each customer's orders are worth \\ in all.");
            assertThat(catalog.at("/nodes/model.shop.revenue/columns/customer/comment")
                            .asText())
                    .isEqualTo("Who ordered.");
            assertThat(catalog.at("/sources/source.shop.raw.orders/columns/total/type")
                            .asText())
                    .isEqualTo("decimal(9,2)");
        }
    }

    private static void assertFirstBuild(Sql sql) throws SQLException {
        assertThat(
                        sql.lines(
                                "SELECT id, name, credit, joined, CAST(seen AS CHAR), active + 0, `order` FROM customers ORDER BY id"))
                .containsExactly(
                        "1 O'Hara, 100% \\ é😀 0.10 2031-01-02 2031-01-02 03:04:05.000000 1 9007199254740993",
                        "2 NULL 12345678901234567.25 NULL NULL 0 NULL");
        assertThat(sql.lines("SELECT * FROM revenue ORDER BY 1")).containsExactly("1 30.00", "2 30.00");
        assertThat(sql.lines("SELECT * FROM portable"))
                .containsExactly("ab 1 0cc175b9c0f1b6a831c399e269772661 2031-02-28 1 2031-02-28 b true 2-1 2.500000 1");
        assertThat(sql.lines("SHOW CREATE TABLE appended").get(0))
                .contains("date_trunc('day', `day`)", "ORDER BY", "36500 DAY");
        assertThat(sql.lines("SHOW CREATE TABLE upserted").get(0)).contains("PRIMARY KEY");
        assertThat(readers(sql)).containsExactly("'first'@'%'");
    }

    private static void assertSecondBuild(Sql sql) throws SQLException {
        assertThat(sql.lines("SHOW FULL TABLES")).hasSize(11).contains("priced BASE TABLE");
        assertThat(sql.lines("SELECT * FROM revenue")).containsExactly("2 71.00");
        assertThat(readers(sql)).containsExactly("'second'@'%'");
        assertThat(sql.lines("SELECT id, total, note, gone, added FROM appended ORDER BY id"))
                .containsExactly(
                        "1 10.00 a 0 NULL", "2 20.00 b 0 NULL", "3 30.00 c 0 NULL", "4 40.00 a longer note NULL new");
        assertThat(sql.lines("SELECT * FROM upserted ORDER BY id"))
                .containsExactly(
                        "1 1 2031-01-01 10.00 a NULL",
                        "2 1 2031-01-02 20.00 b NULL",
                        "3 2 2031-01-02 31.00 changed NULL",
                        "4 2 2031-01-03 40.00 a longer note new");
        assertThat(sql.lines("SELECT id, total, gone, added FROM widened WHERE id > 2 ORDER BY id"))
                .as("a merge keeps the values of a column that the model has lost")
                .containsExactly("3 31.00 0 NULL", "4 40.00 NULL new");
        assertThat(sql.lines("SELECT DISTINCT remark FROM history")).containsExactly("--avoid it");
        assertThat(sql.lines("SELECT id, total, note FROM merged ORDER BY id"))
                .containsExactly("1 10.00 a", "2 20.00 b", "3 31.00 c", "4 40.00 a longer note");
        assertThat(sql.lines("SELECT id, total FROM reinserted ORDER BY id"))
                .containsExactly("1 10.00", "2 20.00", "3 31.00", "4 40.00");
        assertThat(sql.lines("SELECT id, total FROM overwritten ORDER BY id"))
                .containsExactly("1 10.00", "3 31.00", "4 40.00");
        assertThat(
                        sql.lines(
                                "SELECT id, total, dbt_is_deleted, dbt_valid_to IS NULL FROM history WHERE id > 1 ORDER BY id, dbt_valid_from"))
                .containsExactly(
                        "2 20.00 False 0", "2 20.00 True 1", "3 30.00 False 0", "3 31.00 False 1", "4 40.00 False 1");
    }

    private static List<String> readers(Sql sql) throws SQLException {
        return sql.lines("SELECT grantee FROM information_schema.table_privileges WHERE table_name = 'revenue'");
    }

    private Program dbt(String... arguments) throws Exception {
        return python("project", "dbt.cli.main", arguments);
    }

    private Program python(String directory, String module, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder("dbt-python", "-m", module)
                .directory(folder.resolve(directory).toFile());
        command.command().addAll(List.of(arguments));
        command.environment()
                .putAll(Map.of(
                        "PYTHONPATH", folder.resolve("installed").toString(),
                        "PORT", server == null ? "" : "" + server.port(),
                        "DBT_ENV_SECRET_PASSWORD", PASSWORD,
                        "DO_NOT_TRACK", "1",
                        "DBT_SEND_ANONYMOUS_USAGE_STATS", "false",
                        "DBT_VERSION_CHECK", "false",
                        "DBT_USE_COLORS", "false"));
        return Program.run(command);
    }
}
