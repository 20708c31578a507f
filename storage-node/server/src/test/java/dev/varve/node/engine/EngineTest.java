package dev.varve.node.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.sql.Sql;
import dev.varve.node.store.Disk;
import dev.varve.node.store.FileStore;
import dev.varve.node.store.FolderFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
    @Test
    void replacesAnInvalidatedInstanceOnce(@TempDir Path folder) throws SQLException {
        try (BufferAllocator allocator = new RootAllocator();
                Engine engine = new Engine(folder, folder, 64 << 20, allocator);
                EngineSession old = engine.session()) {
            old.update("CREATE TABLE marker AS SELECT 1");
            Link lease = engine.connect(old);
            lease.connection().close();
            engine.invalidate(lease);
            try (EngineSession fresh = engine.session()) {
                fresh.update("CREATE TABLE marker AS SELECT 2");
            }
            engine.invalidate(lease);
            try (EngineSession later = engine.session()) {
                assertThat(later.rows("FROM marker", List.of(DataType.INT))).containsExactly(List.of(Value.of(2)));
            }
        }
    }

    @Test
    void onlyAnErrorsOwnTypeMakesItFatal() {
        assertThat(EngineErrors.isFatal(new SQLException("FATAL Error: Failed: database has been invalidated")))
                .isTrue();
        assertThat(EngineErrors.isFatal(new SQLException("Conversion Error: Could not convert string 'FATAL Error'")))
                .isFalse();
    }

    @Test
    void aBusyEngineLetsGoOfTheFootersOfDeletedFiles(@TempDir Path home) {
        FileStore store = new FolderFiles(home.resolve("store"));
        // Its statistics make it seem wide, so that few files are needed.
        Map<Integer, ColumnStats> columns =
                IntStream.range(0, 20).boxed().collect(Collectors.toMap(id -> id, id -> ColumnStats.EMPTY));
        try (BufferAllocator memory = new RootAllocator();
                Engine small = new Engine(store.root(), home, 32 << 20, memory)) {
            try (EngineSession busy = small.session()) {
                String table = busy.share("SELECT 7");
                for (int n = 0; n < 100; n++) {
                    String path = store.newPath(1, "writer");
                    try (EngineSession session = small.session()) {
                        session.execute("COPY (SELECT 1) TO "
                                + Sql.string(store.resolve(path).toString()));
                        session.execute("FROM "
                                + session.parquet(
                                                List.of(new Rowset(
                                                        path, store.seal(path).file(), 0, 1, 1, columns, Set.of())),
                                                store)
                                        .orElseThrow());
                    }
                    store.delete(List.of(path));
                }
                try (EngineSession later = small.session();
                        EngineSession fork = busy.fork()) {
                    assertThat(cachedBytes(later)).isLessThan(cachedBytes(busy));
                    assertThat(fork.rows("FROM " + table, List.of(DataType.INT)))
                            .containsExactly(List.of(Value.of(7)));
                }
            }
        }
    }

    private static long cachedBytes(EngineSession session) {
        return session.rows(
                        "SELECT CAST(sum(memory_usage_bytes) AS BIGINT) FROM duckdb_memory() WHERE tag LIKE '%CACHE'",
                        List.of(DataType.BIGINT))
                .get(0)
                .get(0)
                .asDecimal()
                .longValue();
    }

    @Test
    void thereIsASpareWorkerOnlyWhileLongWorkRuns(@TempDir Path home) {
        try (BufferAllocator memory = new RootAllocator();
                Engine own = new Engine(Disk.emptyFolder(home.resolve("store")), home, 64 << 20, memory)) {
            Callable<Boolean> hasSpare = () -> {
                try (EngineSession session = own.session()) {
                    // A query that is kept would keep its answer.
                    session.newName();
                    return session.rows("SELECT current_setting('external_threads')::BIGINT", List.of(DataType.BIGINT))
                            .equals(List.of(List.of(Value.of(0))));
                }
            };
            try (EngineSession slow = own.session()) {
                CompletableFuture<Void> running = CompletableFuture.runAsync(
                        () -> slow.execute("SELECT SUM(range % 7) FROM range(9000000000000)"),
                        task -> new Thread(task).start());
                await().until(hasSpare);
                slow.cancel();
                assertThatThrownBy(running::join).hasMessageContaining("interrupted");
            }
            await().until(() -> !hasSpare.call());
        }
    }
}
