package dev.varve.frontend.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.write.RunningLabels.Holder;
import dev.varve.optimizer.snapshot.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads that several requests steer by their label: begin, write, perhaps prepare, then commit or abort.
 *
 * <p>An {@link Open} load lives only in memory and holds its label's reservation. Preparing or committing moves the label into
 * the catalog before the reservation is given up, so it is never free in between. An open load ends exactly once, and files
 * that are handed to it afterwards are discarded.
 */
public final class NamedLoads {
    private static final int MOST_OPEN = 1024;
    private static final int LONGEST_REFUSED_NAME = 256;
    private static final int MOST_ABORTED_REMEMBERED = 10_000;

    /** Thrown for a label that another load has. */
    public static final class Taken extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Holder holder;
        private final transient Label label;

        Taken(Label label, Holder holder) {
            super(holder.refusal(label).getMessage());
            this.holder = holder;
            this.label = label;
        }

        public Holder holder() {
            return holder;
        }

        public VarveException refusal() {
            return holder.refusal(label);
        }
    }

    private final Catalog catalog;
    private final Loads loads;
    private final Commits commits;
    private final History history;
    private final Clock clock;
    private final LabelClaims claims;

    private final Map<Label, Open> open = new ConcurrentHashMap<>();
    private final Cache<Label, Boolean> aborted =
            Caffeine.newBuilder().maximumSize(MOST_ABORTED_REMEMBERED).build();

    public NamedLoads(Catalog catalog, Loads loads, Commits commits, History history, Clock clock) {
        this.catalog = catalog;
        this.loads = loads;
        this.commits = commits;
        this.history = history;
        this.clock = clock;
        this.claims = new LabelClaims(catalog);
    }

    /** A load that has begun, and is neither prepared nor committed. */
    public final class Open {
        private final Label label;
        private final long transactionId;
        private final Table table;
        private final Instant expires;
        private final Tally tally = new Tally();
        private final Operation operation;

        /** Of a transaction, whose next request may come to any frontend. */
        private final Peers.@Nullable Claim claim;

        // Guarded by this.
        private final List<WrittenLoad> written = new ArrayList<>();
        private @Nullable Cancellation writing;
        private volatile boolean ended;

        private Open(Label label, Table table, Instant expires, Operation.Origin origin, Peers.@Nullable Claim claim) {
            this.claim = claim;
            this.label = label;
            this.transactionId = loads.labels().transactionId(label);
            this.table = table;
            this.expires = expires;
            this.operation = operation(label, table, origin, this::abort);
            operation.countRowsWith(tally::loaded);
            operation.countFilteredWith(tally::bad);
        }

        public Label label() {
            return label;
        }

        public long transactionId() {
            return transactionId;
        }

        public Table table() {
            return table;
        }

        public Tally tally() {
            return tally;
        }

        /** Adds rows, one request at a time. If that fails, the whole load is aborted. */
        public void write(Cancellation cancellation, Supplier<List<WrittenLoad>> rows) {
            synchronized (this) {
                checkIdle();
                writing = cancellation;
            }
            List<WrittenLoad> more;
            try {
                more = rows.get();
            } catch (RuntimeException | Error failure) {
                abort(VarveException.from(failure));
                throw failure;
            }
            synchronized (this) {
                writing = null;
                if (ended) {
                    more.forEach(loads::discard);
                }
                checkIdle();
                written.addAll(more);
            }
        }

        public synchronized void prepare(Duration life) {
            end(() -> commits.prepare(table, written, label, clock.instant().plus(life)));
            // From now on it is listed from the catalog.
            operation.forget();
        }

        public synchronized void commit(TableLocks.Asker asker) {
            end(() -> commits.commit(
                    Stream.<Pending>concat(
                                    written.stream(),
                                    Stream.of(
                                            new Pending.Step(table, editor -> loads.labels()
                                                    .commit(label, editor)),
                                            by(operation.origin(), table)))
                            .toList(),
                    asker));
            operation.end(null);
        }

        /** Does nothing, and returns false, if it has ended. It waits for a running commit or prepare. */
        public boolean abort(String reason) {
            return abort(ErrorCode.INTERRUPTED.error(reason));
        }

        private synchronized boolean abort(VarveException reason) {
            if (ended) {
                return false;
            }
            Optional.ofNullable(writing).ifPresent(request -> request.cancel(reason));
            writing = null;
            operation.end(reason);
            aborted.put(label, true);
            end(() -> written.forEach(loads::discard));
            return true;
        }

        public Instant expires() {
            return expires;
        }

        private void end(Runnable ending) {
            checkIdle();
            ended = true;
            try {
                ending.run();
            } catch (RuntimeException | Error failure) {
                operation.end(VarveException.from(failure));
                throw failure;
            } finally {
                open.remove(label);
                loads.labels().release(label);
                if (claim != null) {
                    claim.close();
                }
            }
        }

        private void checkIdle() {
            if (ended || writing != null) {
                throw ErrorCode.INVALID.error("The load '" + label.name() + "' "
                        + (ended ? "has ended" : "is receiving rows from another request"));
            }
        }
    }

    private Operation operation(Label label, Table table, Operation.Origin origin, Consumer<VarveException> stop) {
        Operation operation = history.begin(origin, null, stop);
        operation.loads(
                new Operation.Load(Operation.Load.Type.STREAM_LOAD, table.database(), table.name(), label.name()));
        return operation;
    }

    /** For a load whose rows come in one request. */
    public Open begin(Label label, Table table, Duration life, Operation.Origin origin) {
        return begin(label, table, life, origin, null);
    }

    /** For a load of several requests, which the other frontends send here. */
    public Open beginTransaction(Label label, Table table, Duration life, Operation.Origin origin) {
        Peers.Claim claim =
                claims.take(label).orElseThrow(() -> new Taken(label, new Holder(Holder.State.RUNNING, -1)));
        try {
            return begin(label, table, life, origin, claim);
        } catch (RuntimeException refused) {
            claim.close();
            throw refused;
        }
    }

    /** Lists a load that was refused before it began. Its names are as the client gave them. */
    public void refused(String database, String table, String label, Operation.Origin origin, VarveException reason) {
        UnaryOperator<String> cut = name -> name.substring(0, Math.min(name.length(), LONGEST_REFUSED_NAME));
        Operation operation = history.begin(origin, null, tooLate -> {});
        operation.loads(new Operation.Load(
                Operation.Load.Type.STREAM_LOAD, cut.apply(database), cut.apply(table), cut.apply(label)));
        operation.end(reason);
    }

    /** The other frontend on which a transaction is open, if there is one. */
    public Optional<Peers.Member> elsewhere(Label label) {
        return claims.holder(label);
    }

    private Open begin(Label label, Table table, Duration life, Operation.Origin origin, Peers.@Nullable Claim claim) {
        if (open.size() >= MOST_OPEN) {
            throw ErrorCode.OUT_OF_RESOURCES.error("Too many loads are open: the limit is " + MOST_OPEN);
        }
        catalog.certain();
        loads.labels().tryReserve(label).ifPresent(holder -> {
            throw new Taken(label, holder);
        });
        Open begun = new Open(label, table, clock.instant().plus(life), origin, claim);
        open.put(label, begun);
        aborted.invalidate(label);
        return begun;
    }

    public Optional<Open> open(Label label) {
        return Optional.ofNullable(open.get(label));
    }

    /** MySQL can show another frontend's commit before it has synced it, and a client may act on these answers. */
    private Ledger durable() {

        return (catalog.peers().arePossible() ? catalog.settled() : catalog.certain()).ledger();
    }

    public Optional<Holder> holder(Label label) {
        durable();
        open(label)
                .filter(load -> load.claim != null && load.claim.hasLapsed())
                .ifPresent(load ->
                        load.abort("This frontend was out of touch for so long that the others gave up its loads"));
        return loads.labels().holder(label);
    }

    public boolean wasAborted(Label label) {
        return aborted.getIfPresent(label) != null;
    }

    /** The loads of a database that are open here, prepared, or committed and still remembered. */
    public Map<Label, Holder> holders(long databaseId) {
        Ledger ledger = durable();
        Map<Label, Holder> holders = new HashMap<>();
        Stream.of(
                        open.keySet().stream(),
                        ledger.prepared().values().stream().map(Ledger.Prepared::label),
                        ledger.labels().keySet().stream())
                .flatMap(labels -> labels)
                .filter(label -> label.databaseId() == databaseId)
                .forEach(label -> loads.labels().holder(label).ifPresent(holder -> holders.put(label, holder)));
        return holders;
    }

    /** Not one that another frontend has prepared under the label of a load that is open here. */
    public Optional<Ledger.Prepared> prepared(Label label) {
        Optional<Long> here = open(label).map(Open::transactionId);
        return durable().prepared(label).filter(load -> here.isEmpty() || here.get() == load.transactionId());
    }

    public Optional<Label> labelOf(long transactionId) {
        Ledger ledger = catalog.certain().ledger();
        return open.values().stream()
                .filter(load -> load.transactionId == transactionId)
                .map(Open::label)
                .findFirst()
                .or(() -> Optional.ofNullable(ledger.prepared().get(transactionId))
                        .map(Ledger.Prepared::label))
                .or(() -> catalog.current().ledger().labels().entrySet().stream()
                        .filter(entry -> entry.getValue().transactionId() == transactionId)
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    public Table tableOf(Ledger.Prepared load) {
        CatalogState state = catalog.current();
        return state.snapshot()
                .findTable(state.ledger()
                        .prepared()
                        .getOrDefault(load.transactionId(), load)
                        .tableId())
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "The table of the load '" + load.label().name() + "' was dropped"));
    }

    public void commit(Ledger.Prepared load, TableLocks.Asker asker, Operation.Origin origin) {
        Table table = tableOf(load);
        commits.commit(
                List.of(
                        new Pending.Prepared(table, load, new Merges()),
                        by(origin, table),
                        new Pending.Step(
                                table, editor -> editor.ledger().remember(load.label(), load.transactionId()))),
                asker);
        record(load, table, origin, null);
    }

    private void record(Ledger.Prepared load, Table table, Operation.Origin origin, @Nullable VarveException error) {
        Operation operation = operation(load.label(), table, origin, tooLate -> {});
        operation.countRowsWith(load::rows);
        operation.end(error);
    }

    public void abort(Ledger.Prepared load, Operation.Origin origin) {
        Table table = tableOf(load);
        catalog.change(editor -> editor.ledger().abort(PreparedLoads.current(editor, load)));
        aborted.put(load.label(), true);
        record(load, table, origin, ErrorCode.INTERRUPTED.error("The load was aborted"));
    }

    /** Aborts the open loads whose time is up. */
    public void expire() {
        Instant now = clock.instant();
        open.values().stream()
                .filter(load -> !load.ended && !load.expires.isAfter(now))
                .forEach(load -> load.abort("The load did not end within its timeout"));
    }

    private static Pending by(Operation.Origin origin, Table table) {
        return Pending.by(origin.account().user() + "@" + origin.account().host(), table);
    }
}
