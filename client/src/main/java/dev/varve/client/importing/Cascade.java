package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.util.List;

/** A foreign key that changes its own table's rows when the parent's change. */
record Cascade(
        String name,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {
    enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }
}
