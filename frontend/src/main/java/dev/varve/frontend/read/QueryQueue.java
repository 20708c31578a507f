package dev.varve.frontend.read;

import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.statement.Limit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Limits how many statements compute at once, and how much text is parsed at once. The others wait.
 *
 * <p>A turn to compute covers only work that needs nothing from a client or a lock: a query until its first rows, which
 * is after its joins are built and its sorts are done, and a write until its rows are written. So no client that stops
 * reading, and no open transaction, can keep one. Room for text is always taken before such a turn, never during one.
 */
public final class QueryQueue {
    private static final int LONGEST_UNCOUNTED = 64 << 10;
    private static final int HEAP_BYTES_PER_CHARACTER = 256;

    private final Turns computing;
    private final Turns parsing;
    private final Settings settings;
    private final Function<AccountName, Allowance> allowances;
    private final Map<AccountName, Turns> ofAccounts = new ConcurrentHashMap<>();

    public QueryQueue(Settings settings, Function<AccountName, Allowance> allowances) {
        this.settings = settings;
        this.allowances = allowances;
        computing = new Turns(
                settings,
                () -> settings.get(Setting.MAX_RUNNING_QUERIES),
                () -> "one of " + settings.describe(Setting.MAX_RUNNING_QUERIES) + " to end");
        parsing = new Turns(
                settings,
                () -> Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CHARACTER,
                () -> "other long statements to leave room in the server's --memory budget");
        settings.onChange(Setting.MAX_RUNNING_QUERIES, computing::admit);
    }

    public int running() {
        return (int) computing.running();
    }

    public int queued() {
        return computing.queued()
                + parsing.queued()
                + ofAccounts.values().stream().mapToInt(Turns::queued).sum();
    }

    /** Waits until the account has room for one more query, and returns what gives that back. It comes before the server's turn. */
    public Runnable takeAccountsTurn(Allowance allowance, Operation operation, Cancellation cancellation) {
        if (!allowance.has(Limit.MAX_RUNNING_QUERIES) && !allowance.has(Limit.MAX_QUEUED_QUERIES)) {
            return () -> {};
        }
        Turns turns = ofAccounts.computeIfAbsent(
                allowance.account(),
                account -> new Turns(
                        settings,
                        () -> allowances
                                .apply(account)
                                .of(Limit.MAX_RUNNING_QUERIES)
                                .orElse(settings.get(Setting.MAX_RUNNING_QUERIES)),
                        () -> "one of the " + Limit.MAX_RUNNING_QUERIES.key() + " of user '" + account.user()
                                + "' to end"));
        return turns.take(
                1,
                place -> {
                    if (!allowance.allows(Limit.MAX_QUEUED_QUERIES, place)) {
                        throw allowance.exceeded(Limit.MAX_QUEUED_QUERIES);
                    }
                },
                operation,
                cancellation);
    }

    public <T> T inTurn(Operation operation, Cancellation cancellation, Supplier<T> work) {
        return computing.run(1, operation, cancellation, work);
    }

    public <T> T withRoomFor(int characters, Operation operation, Cancellation cancellation, Supplier<T> work) {
        return characters <= LONGEST_UNCOUNTED ? work.get() : parsing.run(characters, operation, cancellation, work);
    }
}
