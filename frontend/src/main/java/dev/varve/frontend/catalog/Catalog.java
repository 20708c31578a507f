package dev.varve.frontend.catalog;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The one path by which anything changes: DDL, loads, compaction and retention all {@link #commit}.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A change runs against the newest state and is published only after the store has synced it. Readers take the
 *       published state with one volatile read, and never wait.
 *   <li>Changes that wait together share one store transaction. Each has its own number, and one that throws affects no other.
 *   <li>Files that a commit lets go of reach {@link Pins} before the commit is published.
 *   <li>After a write whose outcome is unknown, nothing is assumed: the next commit first reads the store again, and its
 *       own write then makes what it read final.
 * </ul>
 *
 * <p>A change runs while others wait, so it must do no I/O.
 */
public final class Catalog implements AutoCloseable {
    private final CatalogStore store;
    private final String storeId;
    private final Clock clock;
    private final Pins pins = new Pins();
    private final TableLocks locks = new TableLocks();
    private final Queue<Request<?>> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writer = new ReentrantLock();
    private final Consumer<PartitionEvent> listener;
    private volatile CatalogState current;

    /** Written under {@link #writer}. */
    private volatile boolean inDoubt;

    public Catalog(CatalogStore store, Clock clock) {
        this(store, clock, event -> {});
    }

    /** {@code listener} hears of each entry of the partition history, once it is published. */
    public Catalog(CatalogStore store, Clock clock, Consumer<PartitionEvent> listener) {
        this.listener = listener;
        this.store = store;
        this.storeId = store.storeId();
        this.clock = clock;
        this.current = store.load();
    }

    /** The newest state. Its files may go at any time: to read them, {@link #pin} it. */
    public CatalogState current() {
        return current;
    }

    /** Tells this installation from every other. */
    public String storeId() {
        return storeId;
    }

    public Pins pins() {
        return pins;
    }

    public TableLocks locks() {
        return locks;
    }

    /** The newest state, whose files stay until the pin is closed. */
    public Pins.Reader pin() {
        return pins.reader(this::current);
    }

    /** Applies a change to the newest state, and returns its result once that is durable and visible. */
    public <T> T commit(Function<CatalogEditor, T> change) {
        Request<T> request = new Request<>(change);
        waiting.add(request);
        writer.lock();
        try {
            if (!request.outcome.isDone()) {
                commitWaiting();
            }
        } finally {
            writer.unlock();
        }
        try {
            return request.outcome.join();
        } catch (CompletionException failure) {
            throw VarveException.from(failure);
        }
    }

    public void change(Consumer<CatalogEditor> change) {
        commit(editor -> {
            change.accept(editor);
            return true;
        });
    }

    /** A change whose cause the partition history shows. */
    public void change(PartitionEvent.Cause cause, Consumer<CatalogEditor> change) {
        change(editor -> {
            editor.because(cause);
            change.accept(editor);
        });
    }

    /** The newest state, once no earlier commit is in doubt. */
    public CatalogState settled() {
        change(editor -> {});
        return current;
    }

    /** As {@link #settled}, but without waiting for running commits unless one is known to be in doubt. */
    public CatalogState certain() {
        return inDoubt ? settled() : current;
    }

    private void commitWaiting() {
        List<Request<?>> group = new ArrayList<>();
        for (Request<?> next = waiting.poll(); next != null; next = waiting.poll()) {
            group.add(next);
        }
        try {
            commitGroup(group);
        } catch (RuntimeException | Error failure) {
            inDoubt |= VarveException.from(failure).code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN;
            group.forEach(request -> request.outcome.completeExceptionally(failure));
        }
    }

    private void commitGroup(List<Request<?>> group) {
        if (inDoubt) {
            reload();
        }
        CatalogState next = current;
        List<Edit> edits = new ArrayList<>();
        List<String> retired = new ArrayList<>();
        List<Runnable> answers = new ArrayList<>();
        for (Request<?> request : group) {
            CatalogEditor editor = new CatalogEditor(next, clock.instant());
            try {
                answers.add(request.apply(editor));
            } catch (RuntimeException refused) {
                // The refusal may rest on an earlier change of this group, so it too waits for the write.
                answers.add(() -> request.outcome.completeExceptionally(refused));
                continue;
            }
            if (editor.hasChanges()) {
                next = numbered(editor.state());
                edits.addAll(editor.edits());
                retired.addAll(editor.retiredFiles());
            }
        }
        if (inDoubt && next.commit() == current.commit()) {
            next = numbered(next);
        }
        if (next.commit() != current.commit()) {
            store.write(current.commit(), next, edits);
            inDoubt = false;
            pins.retire(next.commit(), retired);
            current = next;
        }
        answers.forEach(Runnable::run);
        for (Edit edit : edits) {
            if (edit instanceof Edit.PutEvent put) {
                listener.accept(put.event());
            }
        }
    }

    private void reload() {
        CatalogState stored = store.load();
        Set<String> retired = Pins.filesOf(current);
        retired.removeAll(Pins.filesOf(stored));
        pins.retire(stored.commit(), List.copyOf(retired));
        current = stored;
    }

    private static CatalogState numbered(CatalogState state) {
        return state.with(state.snapshot().at(state.commit() + 1));
    }

    @Override
    public void close() {
        writer.lock();
        try {
            store.close();
        } finally {
            writer.unlock();
        }
    }

    private static final class Request<T> {
        final Function<CatalogEditor, T> change;
        final CompletableFuture<T> outcome = new CompletableFuture<>();

        Request(Function<CatalogEditor, T> change) {
            this.change = change;
        }

        /** Runs the change, and returns what hands over its result. */
        Runnable apply(CatalogEditor editor) {
            T result = change.apply(editor);
            return () -> outcome.complete(result);
        }
    }
}
