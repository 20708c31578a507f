package dev.varve.it.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Flyway and Liquibase, which take Varve for MySQL. */
@Tag("programs")
@Timeout(300)
class MigrationToolsIT {
    @TempDir
    Path folder;

    private static String url(VarveProcess server) {
        return "jdbc:mysql://127.0.0.1:" + server.port() + "/shop";
    }

    @Test
    void flywayMigratesOnceAmongTwoAndCleans() throws Exception {
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run("CREATE DATABASE shop");
            Supplier<Flyway> flyway = () -> Flyway.configure()
                    .dataSource(url(server), "root", "")
                    .locations("migrations/flyway")
                    .cleanDisabled(false)
                    .load();
            CompletableFuture<Integer> other =
                    CompletableFuture.supplyAsync(() -> flyway.get().migrate().migrationsExecuted);
            assertThat(flyway.get().migrate().migrationsExecuted + other.get()).isEqualTo(3);
            assertThat(sql.lines("SELECT * FROM shop.revenue")).containsExactly("24.00");
            assertThat(flyway.get().validateWithResult().validationSuccessful).isTrue();
            assertThat(flyway.get().repair().repairActions).isEmpty();
            flyway.get().clean();
            assertThat(sql.lines("SHOW TABLES FROM shop")).isEmpty();
        }
    }

    @Test
    void liquibaseMigratesRollsBackAndDrops() throws Exception {
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run("CREATE DATABASE shop");
            try (Connection connection = DriverManager.getConnection(url(server), "root", "");
                    Liquibase liquibase = new Liquibase(
                            "migrations/changelog.yaml",
                            new ClassLoaderResourceAccessor(),
                            new JdbcConnection(connection))) {
                liquibase.update("");
                liquibase.update("");
                assertThat(sql.lines("SELECT * FROM shop.revenue")).containsExactly("new 10.00");
                liquibase.rollback(1, "");
                assertThat(sql.lines("SELECT amount FROM shop.orders")).containsExactly("10.00");
                liquibase.dropAll();
            }
            assertThat(sql.lines("SHOW TABLES FROM shop")).isEmpty();
        }
    }
}
