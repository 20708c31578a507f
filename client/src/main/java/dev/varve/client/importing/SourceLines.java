package dev.varve.client.importing;

import dev.varve.client.LineUpload;
import dev.varve.client.LoadLine;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Rows of MySQL as lines of a load. One row at a time is in memory, and its values stay the bytes that MySQL sent. */
final class SourceLines implements LineUpload.Lines, AutoCloseable {
    private final Source source;
    private final int width;
    private final Runnable counted;
    private final Statement statement;
    private final ResultSet rows;
    private final LoadLine line = new LoadLine();
    private long checksum;
    private boolean ended;

    /** {@code from} is the query after its select list. {@code counted} runs for each row. */
    SourceLines(Source source, SourceTable table, String from, Runnable counted) {
        this.source = source;
        this.counted = counted;
        width = table.values().size();
        try {
            statement = source.session().statement();
            statement.setFetchSize(Integer.MIN_VALUE);
            rows = statement.executeQuery(
                    "SELECT " + String.join(", ", table.values()) + ", " + table.checksum() + from);
        } catch (SQLException failure) {
            throw Source.failed(failure);
        }
    }

    @Override
    public @Nullable ByteBuffer next() {
        try {
            if (!rows.next()) {
                ended = true;
                return null;
            }
            line.clear();
            for (int column = 1; column <= width; column++) {
                line.add(rows.getBytes(column), column == width);
            }
            checksum += rows.getLong(width + 1);
        } catch (SQLException failure) {
            throw Source.failed(failure);
        }
        counted.run();
        return line.bytes();
    }

    long checksum() {
        return checksum;
    }

    /** Before the last row this closes the source, since the only other way is to read all that are left. */
    @Override
    public void close() {
        if (!ended) {
            source.close();
            return;
        }
        try {
            statement.close();
        } catch (SQLException failure) {
            throw Source.failed(failure);
        }
    }
}
