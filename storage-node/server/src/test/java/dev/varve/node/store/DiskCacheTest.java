package dev.varve.node.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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

        Job hold(String... paths) {
            assertThat(tryToHold(paths)).isTrue();
            return this;
        }

        boolean tryToHold(String... paths) {
            return cache.hold(Stream.of(paths).collect(Collectors.toMap(path -> path, path -> 10L)), this);
        }

        Job pass(String path, long bytes) {
            cache.holdAnyway(path, bytes, this);
            return this;
        }

        @Override
        public void afterClose(Runnable action) {
            actions.add(action);
        }

        @Override
        public void checkNotCancelled() {}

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
    void aReaderWithoutRoomGetsOneFileWhichGoesWithIt() {
        Job holder = new Job().hold("a", "b", "c");
        assertThat(new Job().tryToHold("c", "d")).isFalse();
        try (Job extra = new Job().pass("d", 10)) {
            assertThat(copies).containsExactlyInAnyOrder("a", "b", "c", "d");
            holder.close();
            assertThat(extra.tryToHold("d"))
                    .as("an extra copy is not for keeping")
                    .isFalse();
        }
        new Job().pass("larger than all", 31).close();
        assertThat(copies).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void aScanOfMoreThanFitsLeavesOtherCopiesAndFindsItsFirstAgain() {
        new Job().hold("wanted").close();
        Stream.of("a", "b", "c", "d", "a", "b", "c", "d")
                .forEach(path -> new Job().pass(path, 10).close());
        assertThat(copies).containsExactlyInAnyOrder("wanted", "a", "d");
        assertThat(downloads).containsExactly("wanted", "a", "b", "c", "d", "b", "c", "d");
    }

    @Test
    void aKeptCopyIsFetchedOnlyIfItIsShortOrFoundDamaged() {
        cache.offer("whole", 10);
        cache.offer("short", 4);
        cache.offer("damaged", 10);
        try (Job job = new Job().hold("whole", "short", "damaged")) {
            cache.fetchAgain("damaged", job);
        }
        assertThat(downloads).containsExactly("short", "damaged");
    }

    @Test
    void moreThanTheLimitIsRefusedAndEvictsNothing() {
        new Job().hold("a").close();

        assertThat(new Job().tryToHold("b", "c", "d", "e")).isFalse();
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
            assertThat(reader.tryToHold("b")).isTrue();
        }
        assertThat(copies).containsExactlyInAnyOrder("b", "c");
    }
}
