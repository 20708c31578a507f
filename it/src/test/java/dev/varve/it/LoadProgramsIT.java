package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files loaded by the programs that people have, with real MySQL as the judge of LOAD DATA's dialects. */
@Tag("programs")
class LoadProgramsIT {
    private static final String TABLE = "CREATE TABLE t (n INT, s VARCHAR(20), b VARBINARY(20))";
    private static final String ROWS = "SELECT n, HEX(s), HEX(b) FROM t ORDER BY n";

    @TempDir
    Path folder;

    @Test
    void loadDataReadsWhatMySqlReads() throws Exception {
        Map<String, String> files = Map.of(
                "", "1\ta\\tb\\\tc\\\\\t\\0\\Z\\b\\r\\n\\q\n2\t\\N\tNULL\n3\t\tx\\Ny\n4\t \"é\" \ta\\\nb",
                "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"'",
                        "1,\"a,\"\"b\"\"\n\",\"\\\"\"\n\"2\",NULL,\"NULL\"\n3,\"\",a\"b\n4,\\N,\"\\N\"\n",
                "FIELDS TERMINATED BY ';' ENCLOSED BY '~' ESCAPED BY '' LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES",
                        "n;s;b\r\n1;~a\r\n~~~;\\n\r\n2;\\N;NULL\r\n",
                "FIELDS TERMINATED BY '<>' ESCAPED BY '!' LINES STARTING BY '>>' TERMINATED BY '||'",
                        "skip||x>>1<>a!<><>!N||>>2<>a\nb<>>>||",
                "(@a, b, @c) SET n = @a * 2, s = NULLIF(UPPER(@c), '')", "1\tx\ty\n2\tz\t\n");
        try (VarveProcess varve = VarveProcess.serve(folder);
                MySqlProcess mysql = MySqlProcess.start(folder);
                Sql ours = open(varve.port());
                Sql theirs = open(mysql.port())) {
            theirs.run("SET GLOBAL local_infile = 1");
            for (Map.Entry<String, String> file : files.entrySet()) {
                Path path = Files.writeString(folder.resolve("rows"), file.getValue());
                for (Sql sql : List.of(ours, theirs)) {
                    sql.run("TRUNCATE TABLE t", "LOAD DATA LOCAL INFILE '" + path + "' INTO TABLE t " + file.getKey());
                }
                assertThat(ours.lines(ROWS)).as(file.getKey()).isNotEmpty().isEqualTo(theirs.lines(ROWS));
            }
        }
    }

    @Test
    void mysqlimportAndCurlLoadThroughANodeInAnotherProcess() throws Exception {
        Map<String, String> token = Map.of("VARVE_CLUSTER_TOKEN", "a token that both processes know");
        Path file = Files.write(
                folder.resolve("t.csv"),
                IntStream.range(0, 50_000).mapToObj(n -> n + ",s" + n + ",b").toList());
        try (VarveProcess server = VarveProcess.serve(folder, token, "--rpc-port", "0", "--no-node");
                Sql sql = open(server.port())) {
            MatchResult join = server.process().find(Pattern.compile("--join (\\S+) --store (.+)"));
            Launched node = new Launched(
                    Files.createDirectory(folder.resolve("node")),
                    token,
                    List.of(
                            "node",
                            "--join",
                            join.group(1),
                            "--store",
                            join.group(2),
                            "--data",
                            folder.resolve("node").toString()),
                    Pattern.compile("has joined"));
            try (node) {
                assertThat(Program.run(server.client(
                                        "mysqlimport",
                                        "--local",
                                        "--fields-terminated-by=,",
                                        "--lock-tables",
                                        "db",
                                        file.toString()))
                                .succeeded())
                        .contains("db.t: Records: 50000");
                assertThat(Program.run(
                                        "curl",
                                        "--silent",
                                        "--noproxy",
                                        "*",
                                        "--location-trusted",
                                        "--cacert",
                                        folder.resolve("data/tls/cert.pem").toString(),
                                        "-u",
                                        "root:",
                                        "-H",
                                        "Expect: 100-continue",
                                        "-H",
                                        "column_separator: ,",
                                        "-T",
                                        file.toString(),
                                        "https://127.0.0.1:" + server.httpPort() + "/api/db/t/_stream_load")
                                .succeeded())
                        .contains("\"NumberLoadedRows\":50000");
                assertThat(sql.lines("SELECT COUNT(*), COUNT(DISTINCT s) FROM t"))
                        .containsExactly("100000 50000");
            }
        }
    }

    private static Sql open(int port) throws SQLException {
        Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/?allowLoadLocalInfile=true", "root", ""));
        sql.run("CREATE DATABASE db", "USE db", TABLE);
        return sql;
    }
}
