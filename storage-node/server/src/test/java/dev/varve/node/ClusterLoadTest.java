package dev.varve.node;

import static dev.varve.node.Cluster.assertFails;
import static dev.varve.node.Cluster.join;
import static dev.varve.node.Cluster.route;
import static dev.varve.node.Tables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.api.ErrorCode;
import dev.varve.api.load.LoadReceiver;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.load.Route;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.load.SinkReport;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterLoadTest {
    private static final TableSchema TABLE = Tables.partitioned(KeyModel.UNIQUE, DataType.BIGINT, DataType.TEXT);
    private Cluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        cluster = new Cluster(folder, 3, NodeLimits.standard());
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    /** Instance 0 has closed its anchor before instance 1 starts. Only instance 1 has rows for node 2. */
    @ParameterizedTest(name = "only the dummy route: {0}")
    @ValueSource(booleans = {false, true})
    void aLateInstanceReachesANodeThatNoOtherHasOpened(boolean emptyTable) {
        cluster.partitions = (load, values) -> CompletableFuture.completedFuture(values.stream()
                .map(value -> (int) ((Value.Int) value.get(0)).value() / 10)
                .map(ten -> route(ten, ten))
                .distinct()
                .toList());
        CompletableFuture<Void> firstClose = new CompletableFuture<>();
        cluster.peers = node -> new Watched(cluster.nodes.get(node), firstClose);
        List<Route> initial = List.of(emptyTable ? Route.dummy(0) : route(0, 0));
        LoadSpec load = cluster.spec(TABLE, 2, 0);

        CompletableFuture<SinkReport> early = cluster.nodes
                .get(0)
                .runSink(new SinkPlan(
                        load,
                        0,
                        initial,
                        cluster.source(TABLE, List.of(row(1, "early"), row(11, "early"), row(12, "early")))));
        join(firstClose);
        assertThat(early).isNotDone();
        CompletableFuture<SinkReport> late = cluster.nodes
                .get(1)
                .runSink(new SinkPlan(
                        load, 1, initial, cluster.source(TABLE, List.of(row(11, "late"), row(21, "late")))));

        List<Rowset> rowsets = Cluster.rowsets(List.of(join(early), join(late)));
        assertThat(join(early).receivers()).extracting(ReceiverReport::node).containsExactly(0, 1);
        assertThat(join(late).receivers()).extracting(ReceiverReport::node).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(rowsets).hasSize(3);
        assertThat(cluster.scan(TABLE, rowsets))
                .containsExactlyInAnyOrder(row(1, "early"), row(11, "late"), row(12, "early"), row(21, "late"));
    }

    private record Watched(LoadReceiver node, CompletableFuture<Void> closed) implements LoadReceiver {
        @Override
        public CompletableFuture<Void> open(Open message) {
            return node.open(message);
        }

        @Override
        public CompletableFuture<Void> write(Batch message) {
            return node.write(message);
        }

        @Override
        public CompletableFuture<ReceiverReport> close(Close message) {
            CompletableFuture<ReceiverReport> report = node.close(message);
            closed.complete(null);
            return report;
        }
    }

    @Test
    void bucketsBringEqualKeysTogetherAndTheLastInstanceWins() {
        TableSchema table = Tables.table(KeyModel.UNIQUE, DataType.BIGINT, DataType.INT);
        LoadSpec load = cluster.spec(table, 3, 0);
        List<CompletableFuture<SinkReport>> sinks = IntStream.range(0, 3)
                .mapToObj(i -> cluster.nodes
                        .get(i)
                        .runSink(new SinkPlan(
                                load,
                                i,
                                List.of(Cluster.whole(0, 1, 2, 0, 1, 2)),
                                Cluster.query("SELECT range, " + i + " FROM range(20000)", table.types()))))
                .toList();

        List<Rowset> rowsets = Cluster.rowsets(sinks.stream().map(Cluster::join).toList());
        assertThat(rowsets).hasSize(3);
        assertThat(rowsets.stream().mapToLong(Rowset::rowCount).sum()).isEqualTo(20_000);
        assertThat(cluster.scan(table, rowsets)).hasSize(20_000).allMatch(row -> row.get(1)
                .equals(Value.of(2)));
    }

    @Test
    void aLoadWithoutRowsWritesNothing() throws IOException {
        assertThat(cluster.load(cluster.spec(TABLE, 1, 0), cluster.source(TABLE, List.of())))
                .isEmpty();
        assertThat(cluster.files()).isEmpty();
    }

    @Test
    void abortDeletesTheFilesOfAFinishedLoadAndRefusesItsMessages() throws IOException {
        LoadSpec load = cluster.spec(TABLE, 1, 0);
        cluster.load(load, cluster.source(TABLE, List.of(row(1, "a"), row(11, "b"))));
        assertThat(cluster.files()).hasSize(2);

        cluster.nodes.forEach(node -> join(node.abort(load.id())));
        assertThat(cluster.files()).isEmpty();
        for (LocalNode node : cluster.nodes) {
            assertFails(
                    ErrorCode.INTERRUPTED,
                    "aborted",
                    () -> join(node.open(new LoadReceiver.Open(load, 0, true, List.of()))));
        }
    }

    @Test
    void abortStopsAnEndlessSourceAndDeletesWhatItSpilled() throws IOException {
        TableSchema table = Tables.table(KeyModel.DUPLICATE, DataType.BIGINT);
        LoadSpec load = cluster.spec(table, 1, 0);
        String endless = "SELECT range FROM range(9000000000000000) WHERE range < 1000000 OR hash(range) = 1";
        CompletableFuture<SinkReport> sink = cluster.node()
                .runSink(new SinkPlan(load, 0, List.of(Cluster.whole(0)), Cluster.query(endless, table.types())));
        await().atMost(Duration.ofMinutes(1)).until(() -> !cluster.files().isEmpty());

        join(cluster.node().abort(load.id()));
        assertFails(ErrorCode.INTERRUPTED, "aborted", () -> join(sink));
        assertThat(cluster.files()).isEmpty();
    }

    @Test
    void thePartitionServicesRefusalFailsTheInstance() {
        cluster.partitions = (load, values) ->
                CompletableFuture.failedFuture(ErrorCode.NO_PARTITION_FOR_VALUE.error("no partition for 5"));
        assertFails(
                ErrorCode.NO_PARTITION_FOR_VALUE,
                "for 5",
                () -> cluster.load(cluster.spec(TABLE, 1, 0), cluster.source(TABLE, List.of(row(5, "a")))));
    }
}
