package dev.varve.frontend.catalog;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.version.VersionLog;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The one path by which anything changes: DDL, loads, compaction and retention all {@link #commit}.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A change runs against the newest state and is published only after the store has synced it. Readers take the
 *       published state with one volatile read, and never wait.
 *   <li>Changes that wait together share one store transaction. Each has its own number, and one that throws affects no other.
 *   <li>A change meets the newest state of all frontends, and its files are refused if their writer's pin has lapsed.
 * </ul>
 *
 * <p>A change runs while others wait, so it must do no I/O.
 */
public final class Catalog implements AutoCloseable {
    private final Journal journal;
    private final Clock clock;
    private final Pins pins;
    private final TableLocks locks;
    private final Queue<Request<?>> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock writer = new ReentrantLock();
    private final Condition groupEnded = writer.newCondition();

    /** Whether a thread is committing for all who wait. Guarded by {@link #writer}. */
    private boolean leading;

    private final List<Consumer<PartitionEvent>> listeners = new CopyOnWriteArrayList<>();

    public Catalog(CatalogStore store, Clock clock) {
        this(new SoleJournal(store), clock);
    }

    public Catalog(Journal journal, Clock clock) {
        this.journal = journal;
        this.clock = clock;

        this.pins = journal.pins();
        this.locks = new TableLocks(journal.peers());
    }

    /** {@code listener} hears of each entry that this frontend adds to the partition history, once it is published. It must be quick. */
    public void onEvent(Consumer<PartitionEvent> listener) {
        listeners.add(listener);
    }

    /** The newest state that this frontend has heard of. Its files may go at any time: to read them, {@link #pin} it. */
    public CatalogState current() {
        return journal.current();
    }

    /** As {@link #current}, with every commit that another frontend has acknowledged. It may wait for the store, or fail. */
    public CatalogState refreshed() {
        journal.refresh();
        return current();
    }

    /** Tells this installation from every other. */
    public String storeId() {
        return journal.storeId();
    }

    /** It holds at least the commits of {@link #current}. The caller closes it. */
    public VersionLog versions() {
        return journal.versions();
    }

    public Peers peers() {
        return journal.peers();
    }

    public Pins pins() {
        return pins;
    }

    public TableLocks locks() {
        return locks;
    }

    /** The {@link #refreshed} state, whose files stay until the pin is closed. */
    public Pins.Reader pin() {
        journal.refresh();
        return pinCurrent();
    }

    public Pins.Reader pinCurrent() {
        return pins.reader(this::current);
    }

    /** Applies a change to the newest state, and returns its result once that is durable and visible. */
    public <T> T commit(Function<CatalogEditor, T> change) {
        Request<T> request = new Request<>(change);
        waiting.add(request);
        if (lead(request.outcome::isDone)) {
            try {
                commitWaiting();
            } finally {
                stepDown();
            }
        }
        try {
            return request.outcome.join();
        } catch (CompletionException failure) {
            throw VarveException.from(failure);
        }
    }

    /**
     * Commits under table locks, unless their holder has given up by the time its turn comes. Empty if another frontend's locks stay
     * in the way for as long as the holder will wait.
     */
    public <T> Optional<T> commit(TableLocks.Hold hold, Function<CatalogEditor, T> change) {
        return hold.retrying(() -> commit(editor -> {
            hold.checkWanted();
            return hold.isContested() ? Optional.empty() : Optional.of(change.apply(editor));
        }));
    }

    /** Inside a commit, fences off a frontend that began some background work as the leader and is so no longer. */
    public void checkLease() {
        if (!peers().leads()) {
            throw ErrorCode.CONFLICT.error("Another frontend has taken over retention and compaction");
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
        return current();
    }

    /** As {@link #settled}, but without waiting for running commits unless one is known to be in doubt. */
    public CatalogState certain() {
        return journal.inDoubt() ? settled() : refreshed();
    }

    /** Waits until nobody leads, and then does. False if another leader has done the work meanwhile: its followers do not wait for the next. */
    private boolean lead(BooleanSupplier done) {
        writer.lock();
        try {
            while (leading && !done.getAsBoolean()) {
                groupEnded.awaitUninterruptibly();
            }
            if (done.getAsBoolean()) {
                return false;
            }
            leading = true;
            return true;
        } finally {
            writer.unlock();
        }
    }

    private void stepDown() {
        writer.lock();
        try {
            leading = false;
            groupEnded.signalAll();
        } finally {
            writer.unlock();
        }
    }

    /** The group also takes those who come while the turn is waited for. */
    private void commitWaiting() {
        List<Request<?>> group = new ArrayList<>();
        takeWaiting(group);
        try (Journal.Turn turn = journal.begin()) {
            takeWaiting(group);
            commitGroup(group, turn);
        } catch (RuntimeException | Error failure) {
            group.forEach(request -> request.outcome.completeExceptionally(failure));
        }
    }

    private void takeWaiting(List<Request<?>> group) {
        for (Request<?> next = waiting.poll(); next != null; next = waiting.poll()) {
            group.add(next);
        }
    }

    private void commitGroup(List<Request<?>> group, Journal.Turn turn) {
        CatalogState next = turn.state();
        List<Edit> edits = new ArrayList<>();
        List<String> retired = new ArrayList<>();
        List<Runnable> answers = new ArrayList<>();
        for (Request<?> request : group) {
            CatalogEditor editor = new CatalogEditor(next, clock.instant());
            List<Edit.PutVersion> versions;
            try {
                Runnable answer = request.apply(editor);
                editor.edits().forEach(pins::checkNotLapsed);
                versions = editor.versions().versions(next, editor.state().numbered(), editor.now());
                answers.add(answer);
            } catch (RuntimeException refused) {
                // The refusal may rest on an earlier change of this group, so it too waits for the write.
                answers.add(() -> request.outcome.completeExceptionally(refused));
                continue;
            }
            if (editor.hasChanges()) {
                next = editor.state().numbered();
                edits.addAll(editor.edits());
                edits.addAll(versions);
                Set<String> kept = versions.stream()
                        .flatMap(put -> put.undo().files().stream())
                        .collect(Collectors.toSet());
                editor.retiredFiles().stream()
                        .filter(path -> !kept.contains(path))
                        .forEach(retired::add);
            }
        }
        turn.finish(next, edits);
        pins.retire(next.commit(), retired);
        answers.forEach(Runnable::run);
        for (Edit edit : edits) {
            if (edit instanceof Edit.PutEvent put) {
                listeners.forEach(listener -> listener.accept(put.event()));
            }
        }
    }

    @Override
    public void close() {
        lead(() -> false);
        try {
            journal.close();
        } finally {
            stepDown();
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
