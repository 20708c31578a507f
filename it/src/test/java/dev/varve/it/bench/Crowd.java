package dev.varve.it.bench;

import dev.varve.it.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Clients of one of Varve's databases, each repeating a step on its own thread and connection. A failure fails the run. */
final class Crowd implements AutoCloseable {
    interface Step {
        /** {@code turn} counts up from the client's number. */
        void run(Sql sql, int turn) throws Exception;
    }

    private final VarveEngine varve;
    private final String database;
    private final AtomicBoolean stopping = new AtomicBoolean();
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();

    Crowd(VarveEngine varve, String database) {
        this.varve = varve;
        this.database = database;
    }

    void add(int count, boolean cacheResults, Step step) {
        IntStream.range(0, count)
                .forEach(client -> clients.add(CompletableFuture.runAsync(
                        () -> repeat(client, cacheResults, step), task -> new Thread(task).start())));
    }

    boolean hasFailed() {
        return clients.stream().anyMatch(CompletableFuture::isDone);
    }

    private void repeat(int client, boolean cacheResults, Step step) {
        try (Sql sql = varve.connect(database)) {
            VarveEngine.cacheResults(sql, cacheResults);
            for (int turn = client; !stopping.get(); turn++) {
                step.run(sql, turn);
            }
        } catch (Exception failure) {
            throw new AssertionError(failure);
        }
    }

    /** Waits for the steps that are under way. */
    @Override
    public void close() {
        stopping.set(true);
        CompletableFuture.allOf(clients.toArray(CompletableFuture[]::new)).join();
    }
}
