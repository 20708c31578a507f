package dev.varve.client.read;

import dev.varve.client.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that a server reads for its user: where the bytes are, and how to read them.
 *
 * @param name as messages name it
 * @param local where its bytes are stored
 * @param bytes opens them, decompressed
 * @param records splits them in a way of the server's own; null to read them as {@code varve load} would
 * @param scratch the folder for temporary files
 */
public record Contents(
        String name,
        Path local,
        FileFormat format,
        Opener<InputStream> bytes,
        @Nullable Opener<RowReader> records,
        Path scratch) {
    /** Each call starts again from the beginning. */
    public interface Opener<T> {
        T open() throws IOException;
    }
}
