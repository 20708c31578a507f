package dev.varve.node.engine;

import dev.varve.api.table.Rowset;
import dev.varve.node.batch.PackedRows;
import dev.varve.node.store.FileStore;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * The rows of more files than the node has room for. Each scan of it queries one file after another, each in a session of its own, whose end lets
 * go of the copy.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A scan holds the file that it reads, and a few that follow if there is room. Before its first row and after its last, it holds none.
 *   <li>It waits only for downloads. The engine's thread that asks for rows runs the file's query itself, so it needs no other to be free.
 *   <li>A scan that is closed gives no more rows, and fails, so it cannot be taken for one that has ended.
 * </ul>
 */
public final class FileStream implements LentRows.Source {
    private static final int MOST_AHEAD = 8;
    private static final int VECTOR_ROWS = 2048;
    private static final int LONG_ROW_BYTES = 256;

    /** Writes the query of one file's rows. */
    public interface Query {
        /** {@code parquet} reads the file of this number in {@code session}. */
        String of(int number, String parquet, EngineSession session);
    }

    private final EngineSession owner;
    private final List<Rowset> files;
    private final FileStore store;
    private final Query query;
    private final Set<Scan> scans = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile @Nullable RuntimeException failure;

    FileStream(EngineSession owner, List<Rowset> files, FileStore store, Query query) {
        this.owner = owner;
        this.files = files;
        this.store = store;
        this.query = query;
    }

    /** What went wrong in a scan. The engine passes on only its text. */
    @Nullable
    RuntimeException failure() {
        return failure;
    }

    @Override
    public LentRows.Parts open() {
        Scan scan = new Scan();
        scans.add(scan);
        return scan;
    }

    void close() {
        closed = true;
        scans.forEach(Scan::close);
    }

    private final class Scan implements LentRows.Parts {
        /** Those of the file at {@link #number} and the next ones. */
        private final Deque<EngineSession> sessions = new ConcurrentLinkedDeque<>();

        // Guarded by this.
        private EngineSession.@Nullable Cursor cursor;
        private int number;
        private boolean abandoned;

        @Override
        public synchronized @Nullable PackedRows next() {
            try {
                if (closed || abandoned) {
                    throw EngineErrors.interrupted();
                }
                for (; number < files.size(); number++) {
                    cursor = cursor != null ? cursor : start();
                    VectorSchemaRoot batch = cursor.next();
                    if (batch != null) {
                        return PackedRows.of(batch);
                    }
                    closeCursor();
                    sessions.remove().close();
                }
                return null;
            } catch (RuntimeException cause) {
                failure = cause;
                throw cause;
            }
        }

        private EngineSession.Cursor start() {
            if (sessions.isEmpty()) {
                sessions.add(owner.helper());
            }
            EngineSession session = sessions.element();
            String parquet = session.parquetAnyway(files.get(number), store);
            fetchAhead();
            return session.query(query.of(number, parquet, session), session.allocator(), batchRows(files.get(number)));
        }

        private void fetchAhead() {
            for (int next = number + sessions.size(); next < files.size() && sessions.size() <= MOST_AHEAD; next++) {
                long ahead = files.subList(number + 1, next).stream()
                        .mapToLong(Rowset::bytes)
                        .sum();
                EngineSession session = owner.helper();
                sessions.add(session);
                if (!store.fetchAhead(files.get(next), ahead, session)) {
                    sessions.removeLast().close();
                    return;
                }
            }
        }

        private void closeCursor() {
            if (cursor != null) {
                cursor.close();
                cursor = null;
            }
        }

        @Override
        public void close() {
            // Another thread may be waiting for a download.
            sessions.forEach(EngineSession::cancel);
            synchronized (this) {
                abandoned = true;
                closeCursor();
                while (!sessions.isEmpty()) {
                    sessions.remove().close();
                }
            }
            scans.remove(this);
        }
    }

    /** The engine asks for no more than this at once, and long rows come in fewer. */
    private static int batchRows(Rowset file) {
        return file.bytes() / Math.max(1, file.rowCount()) > LONG_ROW_BYTES
                ? EngineSession.SMALL_BATCH_ROWS
                : VECTOR_ROWS;
    }
}
