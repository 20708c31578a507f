package dev.varve.node.write;

import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.node.NodeLimits;
import dev.varve.node.engine.Engine;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.scan.Scans;
import dev.varve.node.store.FileStore;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Rewrites a run of rowsets as sorted files.
 *
 * <p>A key that only partial updates have touched must go on yielding to older rowsets in the columns that they left
 * out. So unless the run starts at the oldest rowset, keys are split by those columns into rowsets that share no key.
 */
public final class Compactor {
    private final Engine engine;
    private final FileStore store;
    private final NodeLimits limits;
    private final Executor threads;

    public Compactor(Engine engine, FileStore store, NodeLimits limits, Executor threads) {
        this.threads = threads;
        this.engine = engine;
        this.store = store;
        this.limits = limits;
    }

    public List<Rowset> compact(
            String jobId, long tableId, TableSchema schema, List<Rowset> run, boolean startsAtOldest) {
        Output output = new Output(store, tableId, jobId, schema, 0);
        try (EngineSession session = engine.session()) {
            Scans scans = new Scans(session, store, schema);
            String rows = scans.merged(schema.columns(), List.of(run));
            if (startsAtOldest) {
                rows = "SELECT * REPLACE ('' AS " + Scans.WEAK_MASK + ") FROM (" + rows + ")";
            }
            SortedRows sorted = new SortedRows(session, schema, rows, Scans.WEAK_MASK, List.of());
            return sorted.write(sorted.cut(limits.fileTarget()), output, scans::weakColumns, threads);
        } catch (RuntimeException failure) {
            output.discard();
            throw failure;
        }
    }
}
