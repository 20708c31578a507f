package dev.varve.frontend.session;

import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.frontend.backup.BackupSource;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.optimizer.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of BACKUP: a row for each chunk, read when the client is ready for it. Closing it ends the statement. */
final class BackupRows implements ClientSession.Rows {
    static final List<ResultColumn> COLUMNS = List.of(ResultColumn.of("bytes", DataType.of(TypeKind.BLOB)));

    private final BackupSource source;
    private final Cancellation cancellation;
    private final Execution execution;
    private boolean paused;
    private boolean exhausted;
    private boolean closed;

    BackupRows(BackupSource source, Cancellation cancellation, Execution execution) {
        this.source = source;
        this.cancellation = cancellation;
        this.execution = execution;
    }

    @Override
    public List<ResultColumn> columns() {
        return COLUMNS;
    }

    @Override
    public @Nullable List<Value> next() {
        if (paused) {
            paused = false;
            execution.resume();
        }
        try {
            cancellation.check();
            ByteString chunk = source.next();
            exhausted = chunk.size() == 0;
            return exhausted ? null : List.of(new Value.Bytes(chunk));
        } catch (RuntimeException failure) {
            throw execution.failed(failure);
        }
    }

    @Override
    public void pause() {
        paused = true;
        execution.pause();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (!exhausted) {
            execution.abandoned();
        }
        try {
            source.close();
        } finally {
            execution.end();
        }
    }
}
