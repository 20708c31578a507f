package dev.varve.client.read;

import dev.varve.client.ColumnType;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One pass over a file in one format. */
public interface RowReader extends Closeable {
    /** The names that every row has. It is empty where each row brings its own. */
    List<String> header();

    /** The types that the file declares, in the header's order, or none. */
    default List<ColumnType> types() {
        return List.of();
    }

    /** How many rows it has, if the file says so. */
    default OptionalLong declaredRows() throws IOException {
        return OptionalLong.empty();
    }

    @Nullable
    Row next() throws IOException;
}
