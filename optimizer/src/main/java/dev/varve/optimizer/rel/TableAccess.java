package dev.varve.optimizer.rel;

import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * Which rows of a table a query wants. It names the table rather than holding it, so it serves any snapshot in which the
 * table has the same schema.
 *
 * @param partitions of a PARTITION clause; empty for all
 * @param condition over the schema's columns, by position
 */
public record TableAccess(
        String database, String name, TableSchema schema, List<String> partitions, RexNode condition) {
    public Table table(CatalogSnapshot snapshot) {
        return snapshot.table(database, name);
    }

    /** This access, with a shuttle applied to every expression that it holds. */
    public TableAccess map(RexShuttle shuttle) {
        return new TableAccess(database, name, schema, partitions, condition.accept(shuttle));
    }
}
