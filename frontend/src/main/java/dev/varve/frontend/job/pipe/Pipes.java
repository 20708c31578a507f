package dev.varve.frontend.job.pipe;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.job.user.Worker;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;

/** What the pipes of a frontend share. */
public record Pipes(Catalog catalog, Planner planner, RowWriters writers, ExternalFiles files) {
    public Worker worker(Shift shift) {
        return new PipeWorker(this, shift);
    }

    /** The table that a pipe loads, if an account may have it do so. */
    public static Table target(TableName name, CatalogView view) {
        view.access().require(Privilege.FILE);
        view.require(name, Privilege.INSERT);
        return view.writableTable(name);
    }
}
