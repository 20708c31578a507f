package dev.varve.frontend.protocol;

import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A result, read one row ahead. Most errors come before the first row, and waiting for it lets them be the whole answer;
 * a fetch also knows whether it was the last.
 */
final class Cursor implements AutoCloseable {
    private final ClientSession.Rows rows;
    private @Nullable List<Value> ahead;

    /** Takes over the rows, also if it fails. */
    Cursor(ClientSession.Rows rows) {
        this.rows = rows;
        try {
            ahead = rows.next();
        } catch (RuntimeException | Error failure) {
            rows.close();
            throw failure;
        }
    }

    List<ResultColumn> columns() {
        return rows.columns();
    }

    /** Gives out at most so many rows, and says whether any are left. */
    boolean send(long most, BiConsumer<List<ResultColumn>, List<Value>> writer) {
        List<ResultColumn> columns = columns();
        for (long sent = 0; sent < most && ahead != null; sent++) {
            List<Value> row = ahead;
            ahead = rows.next();
            writer.accept(columns, row);
        }
        return ahead != null;
    }

    void pause() {
        rows.pause();
    }

    @Override
    public void close() {
        rows.close();
    }
}
