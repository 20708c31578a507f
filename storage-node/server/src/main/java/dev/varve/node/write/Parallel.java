package dev.varve.node.write;

import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import dev.varve.node.engine.EngineSession;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Writes several rowsets at once, since the engine gives a small file one thread. */
final class Parallel {
    private Parallel() {}

    /** Returns the rowsets in the order of the jobs. Even after a failure, all writing has stopped when this returns. */
    static <T> List<Rowset> write(
            List<T> jobs, EngineSession session, Executor threads, BiFunction<EngineSession, T, Rowset> writer) {
        Rowset[] rowsets = new Rowset[jobs.size()];
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            try (EngineSession own = session.fork()) {
                for (int i = next.getAndIncrement(); i < rowsets.length; i = next.getAndIncrement()) {
                    rowsets[i] = writer.apply(own, jobs.get(i));
                }
            } finally {
                next.set(rowsets.length);
            }
        };
        int workers = Math.min(jobs.size(), Runtime.getRuntime().availableProcessors());
        try {
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(worker, threads))
                            .limit(workers)
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException failure) {
            throw VarveException.from(failure);
        }
        return List.of(rowsets);
    }
}
