package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table in MySQL, and what it becomes.
 *
 * @param values for each column, the expression that reads it
 * @param shown its SHOW CREATE TABLE
 * @param expectedRows MySQL's estimate
 */
record SourceTable(
        String name,
        List<SourceColumn> columns,
        List<String> values,
        ChunkKey key,
        String shown,
        TableDdl definition,
        long expectedRows) {
    String sql() {
        return TableName.identifier(name);
    }

    /** An expression for 32 bits that depend on all of a row's values. */
    String checksum() {
        return values.stream()
                .map(value -> "IFNULL(CRC32(" + value + "), -1)")
                .collect(Collectors.joining(", ", "CRC32(CONCAT_WS(',', ", "))"));
    }
}
