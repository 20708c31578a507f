package dev.varve.client.export;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows in one format. The file is whole only after {@link #finish}. */
public interface RowSink extends Closeable {
    void write(List<@Nullable String> values) throws IOException;

    void finish() throws IOException;
}
