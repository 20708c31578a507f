package dev.varve.frontend.protocol;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.ResultColumn;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The packets that answer commands, in the style that a client has agreed to. */
final class Replies {
    static final int AUTOCOMMIT = 0x0002;

    private static final Logger LOG = LoggerFactory.getLogger(Replies.class);
    private static final int IN_TRANSACTION = 0x0001;
    private static final int MORE_RESULTS = 0x0008;
    private static final int OK = 0x00;
    private static final int NULL = 0xFB;
    private static final int EOF = 0xFE;
    private static final int ERROR = 0xFF;
    private static final int LONGEST_MESSAGE = 4096;

    private final PacketWriter out;
    private final boolean eofPackets;

    Replies(PacketWriter out, Capabilities capabilities) {
        this.out = out;
        eofPackets = !capabilities.has(Capabilities.DEPRECATE_EOF);
    }

    static void error(PacketWriter out, VarveException error) {
        if (error.code().kind() == ErrorCode.Kind.INTERNAL) {
            LOG.error("A command failed", error);
        }
        String message = error.getMessage();
        out.begin()
                .fixed(1, ERROR)
                .fixed(2, error.code().number())
                .raw("#" + error.code().sqlState())
                .raw(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)))
                .end();
    }

    void ok(ClientSession.Status status) {
        done(new ClientSession.Done(0, ""), status, false);
    }

    void done(ClientSession.Done done, ClientSession.Status status, boolean more) {
        beginOk(OK, done.affectedRows(), status, more);
        if (!done.info().isEmpty()) {
            out.lengthEncoded(done.info());
        }
        out.end();
    }

    void columns(List<ResultColumn> columns, ClientSession.Status status) {
        out.begin().lengthEncoded(columns.size()).end();
        columns.forEach(column -> ColumnDefinition.write(column, out).end());
        if (eofPackets) {
            end(status, false);
        }
    }

    void row(List<ResultColumn> columns, List<Value> row) {
        out.begin();
        for (int i = 0; i < columns.size(); i++) {
            Value value = row.get(i);
            if (value.isNull()) {
                out.fixed(1, NULL);
            } else if (value instanceof Value.Bytes bytes) {
                out.lengthEncoded(bytes.value().toArray());
            } else {
                out.lengthEncoded(ValueText.of(value, columns.get(i).type()));
            }
        }
        out.end();
    }

    /** The answer to COM_FIELD_LIST has no column count, and a default after each definition. */
    void fields(List<ResultColumn> columns, ClientSession.Status status) {
        columns.forEach(
                column -> ColumnDefinition.write(column, out).fixed(1, NULL).end());
        end(status, false);
    }

    void text(String text) {
        out.begin().raw(text).end();
    }

    /** The marker after rows. */
    void end(ClientSession.Status status, boolean more) {
        if (eofPackets) {
            out.begin().fixed(1, EOF).fixed(2, warnings(status)).fixed(2, flags(status, more));
        } else {
            beginOk(EOF, 0, status, more);
        }
        out.end();
    }

    private void beginOk(int header, long affectedRows, ClientSession.Status status, boolean more) {
        long lastInsertId = 0;
        out.begin()
                .fixed(1, header)
                .lengthEncoded(affectedRows)
                .lengthEncoded(lastInsertId)
                .fixed(2, flags(status, more))
                .fixed(2, warnings(status));
    }

    private static int flags(ClientSession.Status status, boolean more) {
        return (status.autocommit() ? AUTOCOMMIT : 0)
                | (status.inTransaction() ? IN_TRANSACTION : 0)
                | (more ? MORE_RESULTS : 0);
    }

    private static int warnings(ClientSession.Status status) {
        return Math.min(status.warnings(), 0xFFFF);
    }
}
