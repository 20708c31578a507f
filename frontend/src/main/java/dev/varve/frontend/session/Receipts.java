package dev.varve.frontend.session;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.load.Pending;
import dev.varve.frontend.protocol.ClientSession.Done;
import dev.varve.frontend.protocol.WriteId;
import dev.varve.optimizer.snapshot.Table;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs each identified write at most once. Its receipt is stored in the same commit as its rows, and attempts of one client
 * take turns. So whichever attempt comes second, the resent one or a late original, finds the receipt and changes nothing.
 *
 * <p>The server may not have noticed that the first attempt's connection is dead, and a load would then wait minutes for its
 * file. So an attempt that has to wait hangs up on one that is reading a file. Were that the live one, its client would resend.
 */
final class Receipts {
    private static final long POLL_MILLIS = 100;

    private final Services services;
    private final LoadingCache<String, Turn> turns =
            Caffeine.newBuilder().weakValues().build(client -> new Turn());

    private static final class Turn {
        final ReentrantLock lock = new ReentrantLock();
        volatile Runnable hurry = () -> {};
    }

    Receipts(Services services) {
        this.services = services;
    }

    static Pending of(WriteId id, Table table, Done done) {
        return new Pending.Step(table, editor -> editor.ledger()
                .keepReceipt(id.client(), id.sequence(), done.affectedRows(), done.matchedRows()));
    }

    /** {@code hurry} is run, on another thread, while a second attempt waits for this one. */
    Done once(WriteId id, Cancellation cancellation, Runnable hurry, Supplier<Done> write) {
        Turn turn = turns.get(id.client());
        try {
            while (!turn.lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                cancellation.check();
                turn.hurry.run();
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted", stopped);
        }
        try {
            Ledger.Receipt last = lastOf(id.client());
            if (last != null && last.sequence() == id.sequence()) {
                return new Done(last.affectedRows(), last.matchedRows(), "");
            } else if (last != null
                    ? last.sequence() > id.sequence()
                    : id.age().toSeconds() >= services.settings().get(Setting.RECEIPT_EXPIRY_SECONDS)) {
                throw ErrorCode.COMMIT_OUTCOME_UNKNOWN.error("The outcome is unknown: write " + id.sequence()
                        + " of this client is too old for the server to remember");
            }
            turn.hurry = hurry;
            return write.get();
        } finally {
            turn.hurry = () -> {};
            turn.lock.unlock();
        }
    }

    /** While an earlier commit stays in doubt, no failure may pass for a refusal of this write. */
    private Ledger.@Nullable Receipt lastOf(String client) {
        try {
            return services.catalog().certain().ledger().receipts().get(client);
        } catch (VarveException failure) {
            throw ErrorCode.COMMIT_OUTCOME_UNKNOWN.error("The outcome is unknown: " + failure.getMessage(), failure);
        }
    }
}
