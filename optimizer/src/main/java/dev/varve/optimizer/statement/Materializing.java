package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;

/** The statements that define and refresh materialized views and rollups. */
public sealed interface Materializing extends Ddl {
    /**
     * CREATE MATERIALIZED VIEW.
     *
     * @param clauses those of layout, as they were written
     * @param bare whether nothing but a query was given, as for the synchronous views of Doris and StarRocks
     */
    record Create(
            Ddl.CreateView view,
            Materialization.Refresh refresh,
            boolean deferred,
            List<Property> properties,
            String comment,
            String clauses,
            boolean bare)
            implements Materializing {}

    record Refresh(TableName view) implements Materializing {}

    record Alter(TableName view, Action action) implements Materializing {}

    record Drop(TableName view, boolean ifExists) implements Materializing {}

    record AddRollups(TableName table, List<Rollup> rollups) implements Materializing {}

    record DropRollups(TableName table, List<String> names) implements Materializing {}

    record Rollup(String name, List<String> columns) {}

    sealed interface Action {}

    record Rename(String name) implements Action {}

    record SetRefresh(Materialization.Refresh refresh) implements Action {}

    record SetViewProperties(List<Property> properties) implements Action {}

    record SetActive(boolean active) implements Action {}
}
