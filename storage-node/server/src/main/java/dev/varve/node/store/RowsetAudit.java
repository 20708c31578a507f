package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Rowset;
import dev.varve.node.sql.EngineSql;
import dev.varve.node.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.duckdb.DuckDBDriver;

/** Compares rowsets with what the catalog says of them. It writes nothing. */
public final class RowsetAudit implements AutoCloseable {
    /** Far more than inline rows ever take, so that a damaged length is refused rather than allocated. */
    private static final long INLINE_MEMORY = 256 << 20;

    private final Store store;
    private final Path scratch;
    private final Connection engine;

    public RowsetAudit(Store store, Path scratch) {
        this.scratch = scratch;
        this.store = store;
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try {
            engine = new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException cause) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot start the Parquet reader: " + cause.getMessage(), cause);
        }
    }

    /** What is wrong with a rowset, as the end of a sentence about it. */
    public Optional<String> damage(Rowset rowset) {
        if (rowset.data() instanceof Rowset.Parquet file) {
            // Parquet's reader would trust damaged bytes, so it sees only those that have passed.
            return store.inspect(file, scratch, folder -> folder.damage(file, rowset.bytes())
                    .or(() -> miscount(rowset, () -> count(folder.resolve(file)))));
        }
        return miscount(rowset, () -> count((Rowset.Inline) rowset.data()));
    }

    private interface Count {
        long rows() throws IOException, SQLException;
    }

    private static Optional<String> miscount(Rowset rowset, Count count) {
        try {
            long rows = count.rows();
            return rows == rowset.rowCount()
                    ? Optional.empty()
                    : Optional.of("has " + rows + (rows == 1 ? " row" : " rows") + " instead of " + rowset.rowCount());
        } catch (IOException | SQLException | RuntimeException malformed) {
            return Optional.of("cannot be read: " + malformed);
        }
    }

    private long count(Path file) throws SQLException {
        try (PreparedStatement query = engine.prepareStatement(EngineSql.ROW_COUNT)) {

            query.setString(1, Sql.glob(file.toAbsolutePath()));
            try (ResultSet row = query.executeQuery()) {
                row.next();
                return row.getLong(1);
            }
        }
    }

    private static long count(Rowset.Inline inline) throws IOException {
        long rows = 0;
        try (BufferAllocator allocator = new RootAllocator(INLINE_MEMORY);
                ArrowStreamReader batches = Vectors.deserialize(inline.arrow(), allocator)) {
            while (batches.loadNextBatch()) {
                rows += batches.getVectorSchemaRoot().getRowCount();
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        engine.close();
    }
}
