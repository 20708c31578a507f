package dev.varve.node.engine;

import dev.varve.node.sql.EngineSql;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import org.duckdb.DuckDBConnection;
import org.slf4j.LoggerFactory;

/**
 * Gives the engine one more worker while long work runs. That work has a task for each thread and so fills them all, which leaves a short
 * query only its caller's. The worker is not kept for good, since it slows queries on a quiet node by a tenth.
 *
 * <p>Taking a worker away waits for all tasks, so that happens only while nothing runs. The engine's lock guards this object.
 */
final class SpareWorker {
    private static final Duration LONG = Duration.ofSeconds(1);

    private boolean present;

    /** Is called as work begins, with the sessions that are open besides it. */
    void review(DuckDBConnection instance, Set<EngineSession> others) {
        boolean wanted = present ? !others.isEmpty() : others.stream().anyMatch(other -> other.hasWorkedFor(LONG));
        if (wanted != present) {
            try (Statement statement = instance.createStatement()) {
                statement.execute(EngineSql.spareWorker(wanted));
                present = wanted;
            } catch (SQLException refused) {
                LoggerFactory.getLogger(SpareWorker.class).debug("The engine keeps its workers for now", refused);
            }
        }
    }

    /** The engine has been replaced. */
    void forget() {
        present = false;
    }
}
