package dev.varve.frontend.statement;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.frontend.job.Job;
import dev.varve.optimizer.statement.Limit;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

/** The open connections of one frontend, and the limits that they share. */
public final class Connections {
    private final Settings settings;
    private final Clock clock;
    private final Instant started;
    private final Map<Long, Connection> open = new ConcurrentSkipListMap<>();
    private final AtomicLong prepared = new AtomicLong();
    private final LongAdder statements = new LongAdder();
    /** Guarded by this. */
    private long lastNumber;

    public Connections(Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.started = clock.instant();
    }

    /**
     * An id has 32 bits. Among several frontends it ends in the frontend's slot, and counts from a random number, so that a late KILL for one
     * that has gone does not strike its successor.
     */
    public synchronized long newId(Peers peers) {
        long step = peers.arePossible() ? Peers.SLOTS : 1;
        long numbers = Integer.MAX_VALUE / step - 1;
        if (lastNumber == 0 && peers.arePossible()) {
            lastNumber = ThreadLocalRandom.current().nextLong(numbers);
        }
        long id;
        do {
            lastNumber = lastNumber % numbers + 1;
            id = lastNumber * step + peers.slot();
        } while (open.containsKey(id));
        return id;
    }

    /** As in MySQL, an administrator has one more connection than the limit, to find out what is wrong. */
    public synchronized void add(Connection connection, boolean administrator, Allowance allowance) {
        long most = settings.get(Setting.MAX_CONNECTIONS);
        if (open.size() >= most + (administrator ? 1 : 0)) {
            throw ErrorCode.TOO_MANY_CONNECTIONS.error("Too many connections: max_connections is " + most);
        }
        if (allowance.has(Limit.MAX_USER_CONNECTIONS)
                && !allowance.allows(
                        Limit.MAX_USER_CONNECTIONS,
                        1
                                + open.values().stream()
                                        .filter(other -> other.state().account().equals(allowance.account()))
                                        .count())) {
            throw allowance.exceeded(Limit.MAX_USER_CONNECTIONS);
        }
        open.put(connection.state().connectionId(), connection);
    }

    public void remove(Connection connection) {
        open.remove(connection.state().connectionId(), connection);
    }

    public Optional<Connection> find(long connectionId) {
        return Optional.ofNullable(open.get(connectionId));
    }

    public int count() {
        return open.size();
    }

    public List<Connection.Activity> activities() {
        return open.values().stream().map(Connection::activity).toList();
    }

    /** Rolls back the transactions, and lifts the table locks, of connections that have been idle for too long. */
    public Job idleExpiry() {
        Predicate<Instant> tooLongAgo =
                since -> settings.hasExpired(Setting.IDLE_TRANSACTION_SECONDS, since, clock.instant());
        return Job.of(Job.Schedule.every(Duration.ofSeconds(1), "idle_transactions"), () -> open.values()
                .forEach(connection -> connection.expireIfIdle(tooLongAgo)));
    }

    public Duration uptime() {
        return Duration.between(started, clock.instant());
    }

    public long statementCount() {
        return statements.sum();
    }

    public void countStatement() {
        statements.increment();
    }

    public long preparedCount() {
        return prepared.get();
    }

    void reservePrepared() {
        long most = settings.get(Setting.MAX_PREPARED);
        if (prepared.getAndUpdate(count -> count < most ? count + 1 : count) >= most) {
            throw ErrorCode.TOO_MANY_STATEMENTS.error(
                    "Can't create more than max_prepared_stmt_count statements (current value: " + most + ")");
        }
    }

    void releasePrepared() {
        prepared.decrementAndGet();
    }
}
