package dev.varve.frontend.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.session.ClientSession;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedLocksTest {
    @TempDir
    Path folder;

    @Test
    void aLockHoldsAmongFrontendsUntilItsConnectionLetsGo() {
        CatalogDatabase catalog = new CatalogDatabase.Sqlite(folder.resolve("shared.db"));
        try (TestServer one = TestServer.sharing(catalog, folder, "one");
                TestServer other = TestServer.sharing(catalog, folder, "other")) {
            ClientSession session = one.frontend().sessions().open(77, "root", "localhost", () -> {});
            Client holder = new Client(session);
            assertThat(holder.rows("SELECT GET_LOCK('migrate', 0)")).containsExactly("1");
            holder.run("BEGIN; ROLLBACK");
            String probe =
                    "SELECT GET_LOCK('migrate', 0), IS_FREE_LOCK('migrate'), RELEASE_LOCK('migrate'), IS_USED_LOCK('migrate')";
            assertThat(one.rows(probe)).containsExactly("0 0 0 77");
            assertThat(other.rows(probe)).containsExactly("0 0 0 0");
            session.close();
            assertThat(other.rows(probe)).containsExactly("1 0 1 NULL");
        }
    }

    @Test
    void aCallThatMightNotBeMadeOnceIsRefused() {
        try (TestServer server = new TestServer(folder, 1)) {
            server.run("CREATE TABLE t (n INT)");
            for (String sql : List.of(
                    "SELECT SLEEP(1) FROM t",
                    "SELECT IF(0, GET_LOCK('a', 0), 1)",
                    "SELECT 0 AND GET_LOCK('a', 0)",
                    "INSERT INTO t VALUES (GET_LOCK('a', 0))",
                    "CREATE VIEW v AS SELECT SLEEP(1)")) {
                server.assertFails(1235, sql);
            }
            assertThat(server.rows("SELECT IS_FREE_LOCK('a')")).containsExactly("1");
            server.assertFails(3024, "SELECT /*+ MAX_EXECUTION_TIME(1) */ SLEEP(1000)");
        }
    }
}
