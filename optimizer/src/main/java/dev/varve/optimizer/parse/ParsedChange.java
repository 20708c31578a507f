package dev.varve.optimizer.parse;

import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Change;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE, or with no assignments a DELETE.
 *
 * @param tables as a FROM clause
 * @param deleted the alias or name of the table to delete from; null in an UPDATE
 * @param ordering ORDER BY and LIMIT; its own query means nothing
 * @param commonTables those of a WITH in front
 */
public record ParsedChange(
        SqlNode tables,
        @Nullable TableName deleted,
        List<Item> assignments,
        @Nullable SqlNode where,
        @Nullable SqlOrderBy ordering,
        SqlNodeList commonTables)
        implements Change {
    ParsedChange with(SqlNodeList common) {
        return new ParsedChange(tables, deleted, assignments, where, ordering, common);
    }

    /** A null value is DEFAULT. */
    public record Item(Syntax.Name column, @Nullable Syntax value) {}

    @Override
    public boolean isRestricted() {
        return where != null || (ordering != null && ordering.fetch != null);
    }
}
