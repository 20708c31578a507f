package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operating system refuses the server's writes, as it does when a disk is full, and later allows them again. */
@Tag("programs")
class FullDiskIT {
    @TempDir
    Path folder;

    @Test
    void loadsFailClearlyQueriesGoOnAndNothingAcknowledgedIsLost() throws Exception {
        String large =
                "INSERT INTO db.t SELECT a.n * 500 + b.n FROM db.t a, db.t b WHERE a.n < 500 AND b.n < 500 ORDER BY RAND()";
        String count = "SELECT COUNT(*) FROM db.t WHERE n % 2 >= 0";
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE db",
                    "CREATE TABLE db.t (n BIGINT)",
                    IntStream.range(0, 500)
                            .mapToObj(n -> "(" + n + ")")
                            .collect(Collectors.joining(",", "INSERT INTO db.t VALUES ", "")));
            assertThat(sql.number(count)).isEqualTo(500);

            limitFileSize(server, "4096");
            assertThatThrownBy(() -> sql.run(large))
                    .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                            .isEqualTo(1030));
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> sql.run("INSERT INTO db.t VALUES (1000)"))
                        .hasMessageContaining("SQLITE_")
                        .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                                .isIn(1030, 1180));
            }
            assertThat(sql.number(count)).isEqualTo(500);

            limitFileSize(server, "unlimited");
            sql.run(large);
            server.process().kill();
        }
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            assertThat(sql.number(count)).isEqualTo(250_500);
        }
    }

    private static void limitFileSize(VarveProcess server, String bytes) throws Exception {
        Program.run("prlimit", "--pid", "" + server.process().pid(), "--fsize=" + bytes + ":")
                .succeeded();
    }
}
