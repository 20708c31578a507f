package dev.varve.frontend.wire.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.bulk.BulkLoad;
import dev.varve.frontend.write.bulk.BulkRequest;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the endpoints of Doris and of StarRocks do alike in one request: find the table, check privileges, read the body, and count. */
final class LoadRequests {
    private static final Logger LOG = LoggerFactory.getLogger(LoadRequests.class);

    /** As in Doris, whose Flink connector keeps a load open, and perhaps silent, from one checkpoint to the next. */
    private static final int LOAD_SECONDS = (int) Loads.LONGEST.toSeconds();

    private static final int TRANSACTION_SECONDS = 600;
    private static final Duration LOCK_PATIENCE = Duration.ofMinutes(10);
    private static final int PREPARED_SECONDS = 86_400;

    private final Call call;
    private final Caller caller;
    private final LoadApi server;
    private final long started;
    private long bytes;
    private long readMillis;

    LoadRequests(Call call, Caller caller, LoadApi server) {
        this.call = call;
        this.caller = caller;
        this.server = server;
        this.started = server.clock().millis();
    }

    Label label(String database, String name) {
        CatalogView view = caller.view();
        view.access().requireSight(database);
        return new Label(view.snapshot().database(database).id(), name);
    }

    NamedLoads.Open beginLoad(TableName name, String label) {
        return listedIfRefused(name, label, () -> {
            // A wrong option is refused before any row is read.
            call.flag("two_phase_commit");
            preparedLife();
            Table table = writable(name);
            return server.named().begin(label(table.database(), label), table, timeout(LOAD_SECONDS), origin());
        });
    }

    NamedLoads.Open beginTransaction(TableName name, String label) {
        return listedIfRefused(name, label, () -> {
            Table table = writable(name);
            return server.named()
                    .beginTransaction(label(table.database(), label), table, timeout(TRANSACTION_SECONDS), origin());
        });
    }

    private NamedLoads.Open listedIfRefused(TableName name, String label, Supplier<NamedLoads.Open> begin) {
        try {
            return begin.get();
        } catch (RuntimeException failure) {
            server.named()
                    .refused(
                            requireNonNull(name.database()),
                            name.name(),
                            label,
                            origin(),
                            failure instanceof NamedLoads.Taken taken ? taken.refusal() : VarveException.from(failure));
            throw failure;
        }
    }

    private Table writable(TableName name) {
        CatalogView view = caller.view();
        view.require(name, Privilege.INSERT);
        return view.writableTable(name);
    }

    private Duration timeout(int usualSeconds) {
        return Duration.ofSeconds(Math.min(LOAD_SECONDS, call.number(usualSeconds, 1, "timeout")));
    }

    Operation.Origin origin() {
        return caller.origin();
    }

    /** Steering a load takes the privilege that beginning it did. */
    void requireControlOf(Table table) {
        caller.view().require(new TableName(table.database(), table.name()), Privilege.INSERT);
    }

    void write(NamedLoads.Open load) {
        call.allowSilence().accept(timeLeft(load));
        load.write(call.cancellation(), () -> {
            LoadOptions headers = new LoadOptions(call, server.planner());
            BoundedInputStream counted = counted(call.body());
            try (Pins.Reader pin = server.catalog().pin()) {
                WriteContext writing =
                        caller.writing(pin.state(), call.header("timezone").orElse(null), call.cancellation());
                // Each request of a transaction gives the columns that the table has by then.
                BulkRequest request = headers.request(
                        pin.state().snapshot().heirOf(load.table()).orElse(load.table()));
                try (BulkLoad bulk = server.files().open(request, writing, load.tally())) {

                    try (InputStream file = headers.decompressed(counted)) {
                        return tolerated(bulk.write(file), load.tally(), headers.tolerance());
                    }
                }
            } catch (IOException broken) {
                throw ErrorCode.BAD_VALUE.error("Cannot read the file: " + broken.getMessage(), broken);
            } finally {
                bytes = counted.getCount();
                readMillis = server.clock().millis() - started;
            }
        });
    }

    private static BoundedInputStream counted(InputStream body) {
        try {
            return BoundedInputStream.builder().setInputStream(body).get();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private List<WrittenLoad> tolerated(List<WrittenLoad> written, Tally tally, double tolerance) {
        try {
            tally.checkTolerated(tolerance);
            return written;
        } catch (VarveException tooMany) {
            written.forEach(server.loads()::discard);
            throw tooMany;
        }
    }

    Duration preparedLife() {
        return Duration.ofSeconds(call.number(PREPARED_SECONDS, 1, "prepared_timeout"));
    }

    TableLocks.Asker asker() {
        return asker(LOCK_PATIENCE);
    }

    void commit(NamedLoads.Open load) {
        load.commit(asker(Collections.min(List.of(LOCK_PATIENCE, timeLeft(load)))));
    }

    private Duration timeLeft(NamedLoads.Open load) {
        return Duration.between(server.clock().instant(), load.expires());
    }

    private TableLocks.Asker asker(Duration patience) {
        return new TableLocks.Asker(new TableLocks.Owner(), patience, call.cancellation()::check);
    }

    /** The fields that clients read from the answer to a load. Unless it {@code succeeded}, no row was loaded. */
    ObjectNode counters(Tally tally, boolean succeeded) {
        long millis = server.clock().millis() - started;
        ObjectNode json = Reply.object()
                .put("NumberTotalRows", succeeded ? tally.total() : tally.bad() + tally.unselected())
                .put("NumberLoadedRows", succeeded ? tally.loaded() : 0)
                .put("NumberFilteredRows", tally.bad())
                .put("NumberUnselectedRows", tally.unselected())
                .put("LoadBytes", bytes)
                .put("LoadTimeMs", millis)
                .put("BeginTxnTimeMs", 0)
                .put("StreamLoadPutTimeMs", 0)
                .put("StreamLoadPlanTimeMs", 0)
                .put("ReadDataTimeMs", readMillis)
                .put("WriteDataTimeMs", readMillis)
                .put("CommitAndPublishTimeMs", millis - readMillis);
        tally.errors().forEach(error -> json.withArrayProperty("FilteredRows").add(error.getMessage()));
        return json;
    }

    static String message(RuntimeException failure) {
        VarveException error = VarveException.from(failure);
        if (error.code().kind() == ErrorCode.Kind.INTERNAL) {
            LOG.error("A load failed", error);
        }
        return error.getMessage();
    }
}
