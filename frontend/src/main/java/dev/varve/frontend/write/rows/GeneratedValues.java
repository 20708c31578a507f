package dev.varve.frontend.write.rows;

import dev.varve.api.load.ColumnQuery;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.frontend.read.Queries;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Computes generated columns for work that must see them before the sink does. */
public final class GeneratedValues {
    private final TableSchema schema;
    private final Queries queries;
    private final List<ColumnQuery> columns;

    public GeneratedValues(TableSchema schema, Queries queries) {
        this.schema = schema;
        this.queries = queries;
        columns = queries.engines().planner().generatedColumns(schema);
    }

    /** The rows, which may have more values than the schema has columns, with those columns filled. */
    public List<List<Value>> filled(List<List<Value>> given) {
        List<List<Value>> rows = columns.isEmpty()
                ? given
                : given.stream().<List<Value>>map(ArrayList::new).toList();
        for (ColumnQuery generated : columns) {
            Iterator<Value> values = generated
                    .values(
                            rows.stream()
                                    .map(row -> generated.inputs().stream()
                                            .map(row::get)
                                            .toList())
                                    .toList(),
                            1,
                            queries::evaluate)
                    .iterator();
            int position = schema.position(generated.column().id());
            rows.forEach(row -> row.set(position, values.next()));
        }
        return rows;
    }
}
