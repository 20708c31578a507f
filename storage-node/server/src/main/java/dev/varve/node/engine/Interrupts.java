package dev.varve.node.engine;

import dev.varve.api.VarveException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;

/**
 * Interrupts whatever a connection is doing. JDBC's {@code cancel()} does nothing once {@code execute} has returned, and
 * that is when a streamed query does most of its work. So this takes the same lock and makes the same call as
 * {@code cancel()}, without that test. Neither is public: a driver that lacks them fails when the engine starts.
 */
final class Interrupts {
    private final Field connectionLock;
    private final Method interrupt;

    Interrupts() {
        try {
            connectionLock = DuckDBConnection.class.getDeclaredField("connRefLock");
            interrupt = DuckDBConnection.class.getDeclaredMethod("interrupt");
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError("This DuckDB driver cannot interrupt a connection", missing);
        }
        connectionLock.setAccessible(true);
        interrupt.setAccessible(true);
    }

    /** Does not wait: if the connection is locked, nothing is sent. */
    void offer(DuckDBConnection connection) {
        try {
            Lock lock = (Lock) connectionLock.get(connection);
            if (lock.tryLock()) {
                try {
                    interrupt.invoke(connection);
                } finally {
                    lock.unlock();
                }
            }
        } catch (ReflectiveOperationException failure) {
            throw VarveException.from(failure);
        }
    }
}
