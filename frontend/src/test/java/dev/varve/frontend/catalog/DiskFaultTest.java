package dev.varve.frontend.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.table.Rowset;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The store's disk fails, forgets or corrupts. */
class DiskFaultTest extends ServerTest {
    private static final String LOAD = TestServer.insert("t", 60_000, n -> day(n % 2) + "," + n);
    private static final String SUM = "SELECT COUNT(*), SUM(n) FROM t";

    @BeforeEach
    void createTable() {
        server.run("CREATE TABLE t (d DATE NOT NULL, n INT)" + BY_DAY);
    }

    /** The first load syncs the store's folder, two files and the table's folder. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aFailedSyncFailsTheLoadAndLeavesNothing(int sync) {
        server.disk.failingSync.set(sync);
        assertThat(server.assertFails(1030, LOAD)).contains("Cannot sync");
        assertThat(server.files()).isEmpty();
        assertThat(server.partitions("t")).isEmpty();
        server.run(LOAD);
        assertThat(server.rows(SUM)).containsExactly("60000 1799970000");
    }

    @Test
    void allThatACommitNamesIsSyncedBeforeIt() {
        AtomicInteger cuts = new AtomicInteger();
        server.storeHooks.around("write", call -> {
            server.disk.cutPower(server.files());
            cuts.incrementAndGet();
            return call.proceed();
        });
        server.run(LOAD + ";" + LOAD);
        server.compact();
        assertThat(cuts).hasValue(4);
        server.restart();
        assertThat(server.rows(SUM)).containsExactly("120000 3599940000");
    }

    enum Damage {
        DELETED,
        CUT_SHORT,
        ONE_BIT
    }

    @ParameterizedTest
    @EnumSource(Damage.class)
    void aBadFileIsNamedWithItsPartitionAndTheOthersStillAnswer(Damage damage) throws IOException {
        server.run(LOAD + "; INSERT INTO t VALUES (" + day(1) + ", 0)");
        String path = ((Rowset.Parquet) server.table("t")
                        .partitions()
                        .named("p20310102")
                        .orElseThrow()
                        .rowsets()
                        .get(0)
                        .data())
                .path();
        Path file = server.store().resolve(path);
        byte[] bytes = Files.readAllBytes(file);
        byte[] flipped = bytes.clone();
        flipped[bytes.length / 3] ^= 1;
        switch (damage) {
            case DELETED -> Files.delete(file);
            case CUT_SHORT -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
            case ONE_BIT -> {
                Files.write(file, flipped);
                server.restart();
            }
        }
        assertThat(server.assertFails(1194, SUM)).contains(path, "'p20310102'", "'db.t'");
        assertThat(server.rows(SUM + " WHERE d = " + day(0))).containsExactly("30000 899970000");

        server.run(LOAD);
        server.compact();
        server.collect();
        Files.write(file, bytes);
        server.restart();
        assertThat(server.rows(SUM))
                .as("compaction did not absorb the bad file")
                .containsExactly("120001 3599940000");
    }
}
