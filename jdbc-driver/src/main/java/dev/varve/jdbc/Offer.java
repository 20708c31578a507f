package dev.varve.jdbc;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a server gets if it asks for a file during one statement, whatever name it asks for.
 *
 * <p>The protocol cannot call a file off, and Connector/J ends one that it fails to read as if it were whole. So a failed read
 * cuts the connection first, which is the only way to keep half a file from being committed.
 *
 * @param repeatable whether opening it again gives the same bytes
 */
record Offer(String name, Source source, boolean repeatable) {
    interface Source {
        InputStream open() throws IOException;
    }

    <T> T during(JdbcConnection connection, Link.Attempt<T> statement) throws SQLException {
        NativeSession session = (NativeSession) connection.getSession();
        InputStream before = session.getLocalInfileInputStream();
        try (Guarded bytes = new Guarded(source.open(), session)) {
            session.setLocalInfileInputStream(bytes);
            try {
                return statement.run(connection);
            } catch (SQLException failure) {
                if (bytes.failure != null) {
                    throw Errors.io("Nothing was loaded, since reading " + name + " failed", bytes.failure);
                }
                throw failure;
            } finally {
                session.setLocalInfileInputStream(before);
            }
        } catch (IOException unreadable) {
            throw Errors.io("Cannot read " + name, unreadable);
        }
    }

    private static final class Guarded extends InputStream {
        private final InputStream in;
        private final NativeSession session;
        private @Nullable Exception failure;

        Guarded(InputStream in, NativeSession session) {
            this.in = in;
            this.session = session;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            boolean done = false;
            try {
                int count = in.read(into, offset, length);
                done = true;
                return count;
            } catch (IOException | RuntimeException broken) {
                failure = broken;
                throw new IOException(broken);
            } finally {
                if (!done) {
                    session.forceClose();
                }
            }
        }

        @Override
        public void close() {
            try {
                in.close();
            } catch (IOException ignored) {
                // All bytes have been read or the load has failed, and this must not hide which.
            }
        }
    }
}
