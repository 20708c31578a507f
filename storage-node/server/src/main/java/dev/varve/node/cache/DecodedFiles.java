package dev.varve.node.cache;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.node.engine.Engine;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.load.Scheduler;
import dev.varve.node.store.FileStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the files that large scans come back to in {@link DecodedBlock}s, which the engine reads faster than Parquet.
 *
 * <ul>
 *   <li>A file never changes, so a block is never stale, and a scan may take any file from a block or from the store.
 *   <li>A block is dropped only after it has left {@code places}, and once every session that was given it has closed.
 *   <li>Decoding costs as much as a few hundred scans save. So it is done only while the node has nothing else to do, and nothing
 *       is evicted to make room: a block goes when most of its files are gone, or have not been read for a while.
 *   <li>Each block is a scan of its own to plan. A table's small blocks go when it has several, and its next scans wish for one.
 * </ul>
 */
public final class DecodedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(DecodedFiles.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int TICKS_KEPT = 900;
    private static final long LEAST_ROWS_SCANNED = 100_000;
    private static final int READS_BEFORE_DECODING = 3;
    private static final int MOST_WISHES = 20_000;

    /** While it is made, a block takes about seven times its final size. */
    private static final int BLOCKS_PER_BUDGET = 8;

    private static final long LARGEST_BLOCK = 96L << 20;

    private static final int MOST_SMALL_BLOCKS = 4;

    public record Place(DecodedBlock block, int file) {}

    /** What files must share to be in one block. */
    private record Family(String folder, int schemaVersion, Set<Integer> storedColumns) {
        static Family of(Rowset file) {
            return new Family(
                    path(file).substring(0, path(file).indexOf('/')),
                    file.schemaVersion(),
                    file.stats().keySet());
        }
    }

    /** A file that was read from the store, with the columns that were asked of it. */
    private record Wish(Rowset file, Set<Integer> columnIds, int reads, long lastTick) {}

    private static final class Use {
        final DecodedBlock block;
        final Family family;

        /** For each file, the tick of its last read. */
        final long[] lastRead;

        int readers;

        Use(DecodedBlock block, Family family, long tick) {
            this.block = block;
            this.family = family;
            lastRead = new long[block.paths().size()];
            Arrays.fill(lastRead, tick);
        }
    }

    private final Engine engine;
    private final FileStore store;
    private final Scheduler scheduler;
    private final long budget;

    // Guarded by this.
    private final Map<String, Place> places = new HashMap<>();
    private final Map<String, Use> blocks = new HashMap<>();
    private final Map<String, Wish> wishes = new LinkedHashMap<>();
    private long ticks;
    private boolean ticking;
    private boolean scanned;

    public DecodedFiles(Engine engine, FileStore store, Scheduler scheduler, long budget) {
        this.engine = engine;
        this.store = store;
        this.scheduler = scheduler;
        this.budget = budget;
    }

    static String path(Rowset file) {
        return ((Rowset.Parquet) file.data()).path();
    }

    /** By rowset id, where those of some rowsets are that have these columns decoded. They stay there until the session closes. */
    public Map<String, Place> find(List<Rowset> rowsets, List<Column> columns, EngineSession session) {
        List<Rowset> files = rowsets.stream()
                .filter(rowset -> rowset.data() instanceof Rowset.Parquet)
                .toList();
        return files.isEmpty() ? Map.of() : find(files, columns, session.generation(), session);
    }

    private synchronized Map<String, Place> find(
            List<Rowset> files, List<Column> columns, int generation, EngineSession session) {
        scanned = true;
        boolean large = files.stream().mapToLong(Rowset::rowCount).sum() >= LEAST_ROWS_SCANNED;
        Map<String, Place> found = new HashMap<>();
        Set<Use> used = new HashSet<>();
        for (Rowset file : files) {
            List<Integer> ids = columns.stream()
                    .map(Column::id)
                    .filter(file.stats()::containsKey)
                    .toList();
            Place place = places.get(path(file));
            if (place != null && place.block().generation() != generation) {
                places.remove(path(file));
            } else if (place != null && place.block().columnIds().containsAll(ids)) {
                found.put(file.id(), place);
                Use use = requireNonNull(blocks.get(place.block().database()));
                use.lastRead[place.file()] = ticks;
                used.add(use);
            } else if (large && !ids.isEmpty()) {
                wish(file, ids, place);
            }
        }
        for (Use use : used) {
            use.readers++;
            session.afterClose(() -> release(use));
        }
        return found;
    }

    private synchronized void release(Use use) {
        use.readers--;
    }

    private void wish(Rowset file, List<Integer> ids, @Nullable Place lacking) {
        Wish before = wishes.get(path(file));
        if (before == null && wishes.size() >= MOST_WISHES) {
            return;
        }
        Set<Integer> wanted = new HashSet<>(ids);
        wanted.addAll(
                before != null
                        ? before.columnIds()
                        : lacking != null ? lacking.block().columnIds() : Set.of());
        wishes.put(path(file), new Wish(file, wanted, before == null ? 1 : before.reads() + 1, ticks));
        if (!ticking) {
            ticking = true;
            scheduler.schedule(TICK, this::tick);
        }
    }

    /** For files that are being deleted. */
    public synchronized void forget(List<String> paths) {
        paths.forEach(places::remove);
        paths.forEach(wishes::remove);
    }

    public synchronized long bytes() {
        return blocks.values().stream().mapToLong(use -> use.block.bytes()).sum();
    }

    private void tick() {
        try {
            boolean more = true;
            while (wasIdle() && more) {
                more = decodeOneBlock();
            }
            dropUnused();
        } catch (VarveException failure) {
            // The file may have been deleted meanwhile. If it is damaged, the next query that reads it says so.
            if (failure.code() == ErrorCode.INTERNAL) {
                LOG.warn("Cannot keep files decoded", failure);
            }
        } finally {
            tickAgain();
        }
    }

    private synchronized boolean wasIdle() {
        boolean idle = !scanned && engine.isIdle();
        scanned = false;
        return idle;
    }

    private synchronized void tickAgain() {
        ticks++;
        wishes.values().removeIf(wish -> ticks - wish.lastTick() > TICKS_KEPT);
        ticking = !wishes.isEmpty() || !blocks.isEmpty();
        if (ticking) {
            scheduler.schedule(TICK, this::tick);
        }
    }

    /** False if nothing is wanted that fits. */
    private boolean decodeOneBlock() {
        dropUnused();
        List<Wish> granted = grant();
        if (granted.isEmpty()) {
            return false;
        }
        boolean kept = false;
        try (EngineSession session = engine.session()) {
            DecodedBlock block = DecodedBlock.of(
                    granted.stream().map(Wish::file).toList(),
                    granted.stream().flatMap(wish -> wish.columnIds().stream()).collect(Collectors.toSet()),
                    session,
                    store);
            kept = add(block, Family.of(granted.get(0).file()));
            if (!kept) {
                DecodedBlock.drop(block.database(), session);
            }
        } finally {
            if (!kept) {
                refuse(granted);
            }
        }
        return true;
    }

    /** What failed or did not fit is not tried again until scans have left it alone for a while. */
    private synchronized void refuse(List<Wish> granted) {
        granted.forEach(wish ->
                wishes.put(path(wish.file()), new Wish(wish.file(), wish.columnIds(), Integer.MIN_VALUE, ticks)));
    }

    /** Takes the wishes for the next block off the list. */
    private synchronized List<Wish> grant() {
        long room = Math.min(budget - bytes(), budget / BLOCKS_PER_BUDGET);
        List<Wish> granted = new ArrayList<>();
        long size = 0;
        for (Wish wish : wishes.values()) {
            long bytes = DecodedBlock.bytesOf(wish.file());
            if (wish.reads() >= READS_BEFORE_DECODING
                    && size + bytes <= room
                    && (granted.isEmpty()
                            || (size + bytes <= LARGEST_BLOCK
                                    && Family.of(granted.get(0).file()).equals(Family.of(wish.file()))))) {
                granted.add(wish);
                size += bytes;
            }
        }
        granted.forEach(wish -> wishes.remove(path(wish.file())));
        return granted;
    }

    /** False if it turned out too large. */
    private synchronized boolean add(DecodedBlock block, Family family) {
        if (bytes() + block.bytes() > budget) {
            return false;
        }
        long smallBlock = Math.min(LARGEST_BLOCK, budget / BLOCKS_PER_BUDGET) / 8;
        List<Use> small = blocks.values().stream()
                .filter(use -> use.family.equals(family) && use.block.bytes() < smallBlock)
                .toList();
        if (small.size() >= MOST_SMALL_BLOCKS) {
            small.forEach(this::withdraw);
        }
        blocks.put(block.database(), new Use(block, family, ticks));
        for (int file = 0; file < block.paths().size(); file++) {
            places.put(block.paths().get(file), new Place(block, file));
        }
        return true;
    }

    private void withdraw(Use use) {
        use.block.paths().stream()
                .filter(path -> isIn(places.get(path), use.block))
                .toList()
                .forEach(places::remove);
    }

    private void dropUnused() {
        for (DecodedBlock block : retire()) {
            try (EngineSession session = engine.session()) {
                DecodedBlock.drop(block.database(), session);
            }
            remove(block);
        }
    }

    /** Takes blocks that no longer earn their memory out of use, and returns those that nobody still reads. */
    private synchronized List<DecodedBlock> retire() {
        List<DecodedBlock> free = new ArrayList<>();
        for (Use use : blocks.values()) {
            List<String> paths = use.block.paths();
            long earning = IntStream.range(0, paths.size())
                    .filter(file ->
                            isIn(places.get(paths.get(file)), use.block) && ticks - use.lastRead[file] <= TICKS_KEPT)
                    .count();
            if (2 * earning < paths.size()) {
                withdraw(use);
                if (use.readers == 0) {
                    free.add(use.block);
                }
            }
        }
        return free;
    }

    private synchronized void remove(DecodedBlock block) {
        blocks.remove(block.database());
    }

    private static boolean isIn(@Nullable Place place, DecodedBlock block) {
        return place != null && place.block().database().equals(block.database());
    }
}
