package dev.varve.node.engine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Makes the work that exhausts the engine's memory the only work that fails. The engine has one limit for all, and refuses whoever
 * asks next, so work that is refused beside other work runs again once that has ended.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Work that is refused while nothing else runs fails at once.
 *   <li>No query starts while a write is being repeated. A write waits for no query for long, and reads from none.
 *   <li>Queries are repeated one at a time, so the greedy one does not meet its victims again. A query may be waiting for another,
 *       its share, so each of its waits for a query is bounded.
 * </ul>
 */
public final class Contention {
    private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
    private static final Duration LONGEST_QUERY_WAIT = Duration.ofSeconds(20);
    private static final long POLL_MILLIS = 50;
    private static final int WRITE_ATTEMPTS = 7;
    private static final int QUERY_ATTEMPTS = 3;

    public enum Kind {
        WRITE,
        QUERY,
        /** A query that reads no table. It waits for nothing before its first attempt. */
        LIGHT
    }

    /** One try at some work. Guarded by the outer object. */
    private static final class Attempt {
        final boolean repeatsQuery;
        boolean hadCompany;
        boolean sawRefusal;

        Attempt(boolean repeatsQuery) {
            this.repeatsQuery = repeatsQuery;
        }
    }

    // Guarded by this.
    private final Set<Attempt> running = new HashSet<>();
    private int repeatedWrites;

    /**
     * Runs work, as often as its kind allows.
     *
     * @param check throws to end a wait
     * @param work must hold nothing once it has failed
     */
    public <T> T run(Kind kind, Runnable check, Supplier<T> work) {
        boolean holdsQueries = false;
        try {
            for (int number = 1; ; number++) {
                Attempt attempt = begin(kind, number, check);
                try {
                    return work.get();
                } catch (RuntimeException failure) {
                    if (VarveException.from(failure).code() != ErrorCode.OUT_OF_MEMORY) {
                        throw failure;
                    }
                    Set<Attempt> others = refused(attempt);
                    if (!mayRepeat(kind, number, attempt)) {
                        throw failure;
                    } else if (kind == Kind.WRITE && !holdsQueries) {
                        holdsQueries = true;
                        holdQueries(1);
                    }
                    await(
                            () -> others.stream().noneMatch(running::contains),
                            FIRST_WAIT.multipliedBy(kind == Kind.WRITE ? 1L << (number - 1) : 10),
                            check);
                } finally {
                    end(attempt);
                }
            }
        } finally {
            if (holdsQueries) {
                holdQueries(-1);
            }
        }
    }

    private synchronized Attempt begin(Kind kind, int number, Runnable check) {
        Attempt attempt = new Attempt(kind != Kind.WRITE && number > 1);
        if (attempt.repeatsQuery) {
            await(
                    () -> repeatedWrites == 0 && running.stream().noneMatch(other -> other.repeatsQuery),
                    LONGEST_QUERY_WAIT,
                    check);
        }
        while (repeatedWrites > 0 && kind == Kind.QUERY) {
            await(() -> repeatedWrites == 0, LONGEST_QUERY_WAIT, check);
        }
        attempt.hadCompany = !running.isEmpty();
        running.forEach(other -> other.hadCompany = true);
        running.add(attempt);
        return attempt;
    }

    /** Returns the attempts that still run. */
    private synchronized Set<Attempt> refused(Attempt attempt) {
        end(attempt);
        running.forEach(other -> other.sawRefusal = true);
        return Set.copyOf(running);
    }

    /** A query that is refused twice, the second time with no other work refused, is the greedy one. */
    private synchronized boolean mayRepeat(Kind kind, int number, Attempt attempt) {
        return attempt.hadCompany
                && (kind == Kind.WRITE
                        ? number < WRITE_ATTEMPTS
                        : number == 1 || (number < QUERY_ATTEMPTS && attempt.sawRefusal));
    }

    private synchronized void end(Attempt attempt) {
        running.remove(attempt);
        notifyAll();
    }

    private synchronized void holdQueries(int more) {
        repeatedWrites += more;
        notifyAll();
    }

    private synchronized void await(BooleanSupplier condition, Duration longest, Runnable check) {
        long deadline = System.nanoTime() + longest.toNanos();
        try {
            while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
                check.run();
                wait(POLL_MILLIS);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw EngineErrors.interrupted();
        }
    }
}
