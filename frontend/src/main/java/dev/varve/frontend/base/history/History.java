package dev.varve.frontend.base.history;

import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.optimizer.snapshot.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Running and recent work, in bounded memory, until the server stops. It also holds the log that outlasts that. */
public final class History {
    static final int MOST_KEPT = 1000;

    private static final Duration QUIET_FOR = Duration.ofSeconds(1);

    /** Told of work that has ended, on the thread that did it. It must be quick. */
    public interface Listener {
        default void ended(Operation.Report operation) {}

        default void ended(Compaction compaction) {}
    }

    private final Clock clock;
    private final Settings settings;
    private final SchemaChanges schemaChanges;

    /** Tells the ids of one run of the server from those of another. */
    private final String prefix;

    private final AtomicLong ids = new AtomicLong();
    private final Map<String, Operation> running = new ConcurrentHashMap<>();
    private final Ended ended = new Ended();
    private final AuditLog audit;
    private final Set<Compaction> compacting = ConcurrentHashMap.newKeySet();
    private final Recent<Compaction> compactions = new Recent<>(MOST_KEPT);
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    /** {@code slot} tells it from the frontends that start at the same moment. */
    public History(Clock clock, Settings settings, int slot) {
        this.audit = new AuditLog(clock, settings);
        this.clock = clock;
        this.settings = settings;
        this.schemaChanges = new SchemaChanges(clock);
        this.prefix = Long.toString(clock.millis(), Character.MAX_RADIX) + (slot == 0 ? "" : "x" + slot) + "-";
    }

    public AuditLog audit() {
        return audit;
    }

    public SchemaChanges schemaChanges() {
        return schemaChanges;
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** {@code stop} is called by whoever cancels the operation. */
    public Operation begin(Operation.Origin origin, @Nullable StatementText statement, Consumer<VarveException> stop) {
        Operation operation = new Operation(this, prefix + ids.incrementAndGet(), origin, statement, stop);
        running.put(operation.id(), operation);
        return operation;
    }

    public Optional<Operation> running(String id) {
        return Optional.ofNullable(running.get(id));
    }

    public List<Operation.Report> running() {
        return running.values().stream()
                .filter(operation -> !operation.isQuiet()
                        || operation.start().plus(QUIET_FOR).isBefore(now()))
                .map(Operation::report)
                .toList();
    }

    public Ended ended() {
        return ended;
    }

    void ended(Operation operation, Operation.Report report) {
        boolean slow = report.took().toMillis() >= settings.get(Setting.SLOW_MILLIS);
        if (!forget(operation)
                || (operation.isQuiet()
                        && report.failure() == null
                        && report.took().compareTo(QUIET_FOR) < 0)) {
            return;
        }
        ended.add(report, slow || report.failure() != null);
        if (slow || report.failure() != null) {
            OperationLog.write(report, slow);
        }
        listeners.forEach(listener -> listener.ended(report));
    }

    boolean forget(Operation operation) {
        return running.remove(operation.id()) != null;
    }

    /** Runs and records a merge, which answers with the rowsets that it committed. True if it did commit. */
    public boolean compaction(Table table, String partition, List<Rowset> run, Supplier<Optional<List<Rowset>>> merge) {
        Compaction begun = new Compaction(
                table.database(),
                table.name(),
                partition,
                now(),
                Duration.ZERO,
                Compaction.State.RUNNING,
                Compaction.Size.of(run),
                Compaction.Size.of(List.of()),
                null);
        compacting.add(begun);
        try {
            Optional<List<Rowset>> merged = merge.get();
            record(begun.at(
                    now(),
                    merged.isPresent() ? Compaction.State.FINISHED : Compaction.State.DISCARDED,
                    Compaction.Size.of(merged.orElse(List.of())),
                    null));
            return merged.isPresent();
        } catch (RuntimeException failure) {
            record(begun.at(
                    now(),
                    Compaction.State.FAILED,
                    begun.output(),
                    VarveException.from(failure).getMessage()));
            throw failure;
        } finally {
            compacting.remove(begun);
        }
    }

    private void record(Compaction compaction) {
        compactions.add(compaction);
        listeners.forEach(listener -> listener.ended(compaction));
    }

    /** Oldest first. */
    public Stream<Compaction> compactions() {
        return Stream.concat(
                compactions.all().stream(),
                compacting.stream().map(begun -> begun.at(now(), begun.state(), begun.output(), null)));
    }

    Instant now() {
        return clock.instant();
    }
}
