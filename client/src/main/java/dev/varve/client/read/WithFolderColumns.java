package dev.varve.client.read;

import dev.varve.client.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file's rows, followed by the columns that its folders' names give, unless the rows have them. */
final class WithFolderColumns implements RowReader {
    private final RowReader rows;
    private final Map<String, Cell> columns;
    private @Nullable List<String> own;
    private List<String> names = List.of();
    private List<Cell> added = List.of();

    WithFolderColumns(RowReader rows, Map<String, Cell> columns) {
        this.rows = rows;
        this.columns = columns;
    }

    @Override
    public List<String> header() {
        return rows.header().isEmpty() ? List.of() : extend(rows.header());
    }

    @Override
    public List<ColumnType> types() {
        return rows.types();
    }

    @Override
    public @Nullable Row next() throws IOException {
        Row row = rows.next();
        if (row == null || row.fault() != null) {
            return row;
        }
        List<String> all = extend(row.names());
        return new Row(
                row.line(),
                all,
                Stream.concat(row.cells().stream(), added.stream()).toList(),
                null);
    }

    private List<String> extend(List<String> given) {
        if (!given.equals(own)) {
            own = given;
            List<String> keys = given.stream().map(Row::key).toList();
            List<Map.Entry<String, Cell>> missing = columns.entrySet().stream()
                    .filter(column -> !keys.contains(Row.key(column.getKey())))
                    .toList();
            names = Stream.concat(given.stream(), missing.stream().map(Map.Entry::getKey))
                    .toList();
            added = missing.stream().map(Map.Entry::getValue).toList();
        }
        return names;
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
