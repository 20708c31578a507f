package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.client.export.ExportCommand;
import dev.varve.client.load.LoadCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code varve load} over files as spreadsheets, data frames and other databases save them. */
class SavedFilesIT {
    private static final String FILES = "src/test/resources/files/";

    private static VarveProcess server;
    private static Sql sql;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        server = VarveProcess.serve(home);
        sql = server.connect();
    }

    @AfterAll
    static void stop() throws SQLException {
        try (VarveProcess unused = server) {
            sql.close();
        }
    }

    @BeforeEach
    void emptyDatabase() throws SQLException {
        sql.run("DROP DATABASE IF EXISTS f", "CREATE DATABASE f");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            spark-int96.parquet     | t              | 2031-07-02 12:04:05.000000
            pandas-index.csv        | column1,region | a north/b south/c west
            comment-lines.csv       | id,v           | 1 2/3 4
            title-above-header.csv  | id,name,amt    | 1 a 5/2 b 6/3 c 7
            codes-like-numbers.csv  | id,code        | 1 12E3/2 45E1/3 7E10
            excel-utf16.txt         | id,name,amt,d  | 1 Zoë 1.50 2031-01-02/2 Bo 2.25 2031-01-13
            partitioned-folder      | id,day         | 1 2031-01-02/2 2031-01-02
            partitioned-folder/day=2031-01-02/part-0.parquet | id,day | 1 2031-01-02/2 2031-01-02
            """)
    void loadsIntoANewTableAndAgainIntoThat(String file, String columns, String rows) throws Exception {
        for (int round = 0; round < 2; round++) {
            load(FILES + file, "--create").succeeded();
            assertThat(columns()).isEqualTo(columns);
            assertThat(rows()).isEqualTo(rows);
            sql.run("TRUNCATE f.t");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zoned-nanoseconds.parquet  | --round                       | 2031-07-02 12:04:05.123457
            one-column-with-commas.csv | --header-line 1 --separator ; | Doe, Jane/Poe, Al/Roe, Rick
            spark-escapes.csv          | --backslash-escapes           | 1 say "hi", ok/2 b
            """)
    void aRefusalNamesTheOptionsThatWork(String file, String options, String rows) throws Exception {
        List<String> words = List.of(options.split(" ", -1));
        assertThat(refusal(FILES + file))
                .contains(words.stream().filter(word -> word.startsWith("--")).toList());
        load(FILES + file, Stream.concat(words.stream(), Stream.of("--create")).toArray(String[]::new))
                .succeeded();
        assertThat(rows()).isEqualTo(rows);
    }

    @Test
    void aDecimalThatIsTooWideIsRefusedByName() {
        assertThat(refusal(FILES + "decimal-50.parquet")).contains("column 'amt' is a decimal of 50 digits");
    }

    @Test
    void readsPostgresBooleans() throws Exception {
        sql.run("CREATE TABLE f.t (id INT, b BOOLEAN)");
        load(FILES + "postgres-booleans.csv").succeeded();
        assertThat(rows()).isEqualTo("1 1/2 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#id,v/1,2'                     | '#id,v'
            '#,name/1,a'                    | '#,name'
            '# by hand/name,city/Ann,Oslo'  | name,city
            Report//name,city/Ann,Oslo      | name,city
            Report,,/a,b,c/x,y,z            | a,b,c
            Sales,Q1/a,b,c/1,2,3            | a,b,c
            ',a,b/0,x,y'                    | column1,a,b
            a,,b/x,,y                       | a,b
            '#name,city/Ann,Oslo/Bo,Rome'   | --header-line
            name,/Ann,Oslo/Bo,Rome          | --header-line
            Sales,Q1,/a,b,c/x,y,z           | --header-line
            Sales,Q1/id,v/1,2/3,4           | --header-line
            """)
    void aRowIsNeverTakenForTheHeader(String text, String outcome) throws Exception {
        String file = Files.writeString(folder.resolve("a.csv"), text.replace('/', '\n'))
                .toString();
        if (outcome.startsWith("--")) {
            assertThat(refusal(file)).contains(outcome);
        } else {
            load(file, "--create").succeeded();
            assertThat(columns()).isEqualTo(outcome);
        }
    }

    @Test
    void aFolderOfPartitionsKeepsTheValuesOfItsNames() throws Exception {
        try (Sql engine = new Sql(DriverManager.getConnection("jdbc:duckdb:"))) {
            engine.run("COPY (FROM (VALUES (1, 2031, 'a/b +c'), (2, 2032, NULL)) t(id, y, s)) TO '" + folder
                    + "/out' (FORMAT csv, PARTITION_BY (y, s))");
        }
        Files.createFile(folder.resolve("out/_SUCCESS"));
        load(folder + "/out", "--create").succeeded();
        assertThat(sql.lines("SELECT id, y + 1, s IS NULL, s FROM f.t ORDER BY id"))
                .containsExactly("1 2032 0 a/b +c", "2 2033 1 NULL");
        Files.createDirectory(folder.resolve("out/_delta_log"));
        assertThat(refusal(folder + "/out")).contains("_delta_log");
    }

    @Test
    void anObjectThatNamesNoColumnIsABadRow() throws Exception {
        String file = Files.writeString(folder.resolve("a.jsonl"), "{\"id\": 1}\n{}\n")
                .toString();
        assertThat(refusal(file)).contains("line 2: it names none of the table's columns");
    }

    @Test
    void jsonMayHaveCommentsAndALastComma() throws Exception {
        load(
                        Files.writeString(folder.resolve("a.json"), "// saved today\n[{\"id\": 1, \"a\": [2,]},]")
                                .toString(),
                        "--create")
                .succeeded();
        assertThat(rows()).isEqualTo("1 [2]");
    }

    @Test
    void theHourThatRepeatsLoadsBackOrIsRefused() throws Exception {
        sql.run(
                "CREATE TABLE f.source (at TIMESTAMP(3))",
                "CREATE TABLE f.t LIKE f.source",
                "SET time_zone = 'UTC'",
                "INSERT INTO f.source VALUES ('2031-10-26 00:30:00.9'), ('2031-10-26 01:30:00.9'), (NULL)");
        String file = folder + "/a.csv";
        String zone = "Europe/Berlin";
        run(new ExportCommand(), zone, "--table", "f.source", "--to", file).succeeded();
        run(new LoadCommand(), zone, "--table", "f.t", file).succeeded();
        assertThat(sql.lines("SELECT * FROM f.t ORDER BY 1")).isEqualTo(sql.lines("SELECT * FROM f.source ORDER BY 1"));
        assertThat(List.of(
                        run(new ExportCommand(), zone, "--table", "f.source", "--to", folder + "/a.parquet"),
                        run(new ExportCommand(), zone, "-e", "SELECT * FROM f.source", "--to", file)))
                .allSatisfy(export -> assertThat(export.output()).contains("occurs twice", "--time-zone UTC"));
    }

    private static String columns() throws SQLException {
        return String.join(
                ",",
                sql.rows("SHOW COLUMNS FROM f.t").stream()
                        .map(row -> row.get(0))
                        .toList());
    }

    private static String rows() throws SQLException {
        String all = "`" + columns().replace(",", "`, `") + "`";
        return String.join("/", sql.lines("SELECT CONCAT_WS(' ', " + all + ") FROM f.t ORDER BY 1"));
    }

    private static String refusal(String file) {
        Program command = load(file, "--create");
        assertThat(command.exitCode()).as(command.output()).isOne();
        return command.output();
    }

    private static Program load(String file, String... options) {
        return run(
                new LoadCommand(),
                "Asia/Tokyo",
                Stream.concat(Stream.of(file, "--table", "f.t"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static Program run(Callable<Integer> command, String zone, String... arguments) {
        return Program.run(
                command,
                Stream.concat(Stream.of("--port", "" + server.port(), "--time-zone", zone), Stream.of(arguments))
                        .toList());
    }
}
