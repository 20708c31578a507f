package dev.varve.optimizer;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.util.List;

/** Rows held in memory, each value in its column's form: a system table, or a small result. */
public record MemoryTable(List<ResultColumn> columns, List<List<Value>> rows) {
    public List<DataType> types() {
        return columns.stream().map(ResultColumn::type).toList();
    }
}
