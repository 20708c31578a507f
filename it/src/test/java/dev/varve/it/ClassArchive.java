package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs before the other tests, with a JVM flag that makes the server archive the classes it loaded. See the pom. */
class ClassArchive {
    @Test
    void aServerLeavesItsClasses(@TempDir Path folder) throws Exception {
        Path archive = Path.of("target/varve.jsa");
        Files.deleteIfExists(archive);
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE d",
                    "CREATE TABLE d.t (day DATE NOT NULL, n INT) PARTITION BY date_trunc('day', day)",
                    "INSERT INTO d.t VALUES ('2031-01-01', 1), ('2031-01-02', 2)",
                    "UPDATE d.t SET n = n + 1 WHERE day > '2031-01-01'");
            assertThat(sql.lines("SELECT SUM(b.n) FROM d.t a JOIN d.t b USING (day) GROUP BY a.n ORDER BY 1"))
                    .containsExactly("1", "3");
        }
    }
}
