package dev.varve.node.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiskCacheTest {
    private final Set<String> copies = ConcurrentHashMap.newKeySet();
    private final List<String> downloads = new CopyOnWriteArrayList<>();
    private final Set<String> failing = ConcurrentHashMap.newKeySet();
    private final DiskCache cache = new DiskCache(
            30,
            path -> {
                downloads.add(path);
                copies.add(path);
                if (failing.remove(path)) {
                    throw ErrorCode.STORAGE_FAILURE.error("broken off");
                }
            },
            copies::remove);

    private final class Job implements FileStore.Reader, AutoCloseable {
        private final List<Runnable> actions = new ArrayList<>();
        private volatile boolean cancelled;
        private volatile boolean waited;

        Job hold(String... paths) {
            cache.hold(Stream.of(paths).collect(Collectors.toMap(path -> path, path -> 10L)), this);
            return this;
        }

        @Override
        public void afterClose(Runnable action) {
            actions.add(action);
        }

        @Override
        public void checkNotCancelled() {
            waited = true;
            if (cancelled) {
                throw ErrorCode.INTERRUPTED.error("cancelled");
            }
        }

        @Override
        public void close() {
            actions.forEach(Runnable::run);
        }
    }

    @Test
    void theCopyThatWasUsedLongestAgoMakesWay() {
        Stream.of("a", "b", "c", "a", "d").forEach(path -> new Job().hold(path).close());

        assertThat(copies).containsExactlyInAnyOrder("a", "c", "d");
        assertThat(downloads).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aReaderWaitsForRoomUntilItIsCancelledOrAnotherCloses() {
        Job holder = new Job().hold("a", "b");
        Job impatient = new Job();
        impatient.cancelled = true;
        assertThatThrownBy(() -> impatient.hold("c", "d")).hasMessage("cancelled");

        Job patient = new Job();
        CompletableFuture<Job> waiting = CompletableFuture.supplyAsync(() -> patient.hold("c", "d"));
        await().until(() -> patient.waited);
        assertThat(copies).containsExactlyInAnyOrder("a", "b");
        holder.close();
        waiting.join();
        assertThat(copies).hasSize(3).contains("c", "d");
    }

    @Test
    void moreThanTheLimitIsRefusedAndEvictsNothing() {
        new Job().hold("a").close();

        assertThatThrownBy(() -> new Job().hold("b", "c", "d", "e")).hasMessageContaining("--cache-size of 30");
        assertThat(copies).containsExactly("a");
    }

    @Test
    void aFailedDownloadLeavesNothingAndIsTriedAgain() {
        failing.add("a");
        try (Job job = new Job()) {
            assertThatThrownBy(() -> job.hold("a")).hasMessage("broken off");
        }
        assertThat(copies).isEmpty();

        new Job().hold("a", "b", "c").close();
        assertThat(copies).hasSize(3);
    }

    @Test
    void aDeletedFileStaysForItsReaderAndAWrittenOneNeedsRoom() {
        try (Job reader = new Job().hold("a", "b", "c")) {
            cache.forget("a");
            copies.add("written");
            cache.offer("written", 10);
            assertThat(copies).containsExactlyInAnyOrder("a", "b", "c");
            assertThat(reader.actions).hasSize(1);
        }
        assertThat(copies).containsExactlyInAnyOrder("b", "c");
    }
}
