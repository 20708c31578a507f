package dev.varve.client;

import com.mysql.cj.jdbc.JdbcStatement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** What Connector/J sends in place of a file: lines that are made as they are asked for. If making one fails, nothing is loaded. */
public final class LineUpload extends InputStream {
    public interface Lines {
        /** Null after the last. */
        @Nullable
        ByteBuffer next();
    }

    private final Connection connection;
    private final Lines lines;
    private @Nullable ByteBuffer line = ByteBuffer.allocate(0);
    private @Nullable RuntimeException interruption;

    private LineUpload(Connection connection, Lines lines) {
        this.connection = connection;
        this.lines = lines;
    }

    /** Runs a LOAD DATA LOCAL and returns its count. A failure of {@code lines} is thrown as it is, and ends the connection. */
    public static long run(Statement statement, String sql, Lines lines) throws SQLException {
        LineUpload upload = new LineUpload(statement.getConnection(), lines);
        statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(upload);
        try {
            return statement.executeLargeUpdate(sql);
        } catch (SQLException failure) {
            if (upload.interruption != null) {
                throw upload.interruption;
            }
            throw failure;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        boolean failed = true;
        try {
            int count = 0;
            while (count < length && line != null) {
                int part = Math.min(length - count, line.remaining());
                line.get(into, offset + count, part);
                count += part;
                if (!line.hasRemaining()) {
                    line = lines.next();
                }
            }
            failed = false;
            return count == 0 && length > 0 ? -1 : count;
        } catch (RuntimeException failure) {
            interruption = failure;
            throw new IOException(failure);
        } finally {
            if (failed) {
                abort();
            }
        }
    }

    /** The protocol cannot cancel a file. Connector/J would end it in good order, and the server would commit the part. */
    private void abort() throws IOException {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException failure) {
            throw new IOException(failure);
        }
    }
}
