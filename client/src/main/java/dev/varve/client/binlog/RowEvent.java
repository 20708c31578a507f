package dev.varve.client.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.varve.client.Failure;
import dev.varve.client.TableName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some inserted, updated or deleted rows of one table. They are decoded only when asked for. */
public final class RowEvent implements Logged {
    private static final int FIRST_OLD = 23;
    private static final int FIRST_NEW = 30;
    private static final int PARTIAL_JSON = 39;
    private static final int NO_FOREIGN_KEY_CHECKS = 0x02;

    /** From MySQL 9.6 on: the rows that foreign keys changed are in the log too. */
    private static final int CASCADES_LOGGED = 0x10;

    private final Table table;
    private final int type;
    private final ByteBuffer body;

    /** @param map the event that gives its columns' types */
    record Table(TableName name, ByteBuffer map) {
        static Table of(ByteBuffer map) throws IOException {
            ByteArrayInputStream in = stream(map);
            in.read(8);
            String database = new String(in.read(in.read()), UTF_8);
            in.read();
            return new Table(new TableName(database, new String(in.read(in.read()), UTF_8)), map);
        }
    }

    /** An insert has no row before, and a delete none after. */
    public record Change(
            @Nullable List<@Nullable Cell> before, @Nullable List<@Nullable Cell> after) {}

    RowEvent(Table table, int type, ByteBuffer body) {
        this.table = table;
        this.type = type;
        this.body = body;
    }

    /** Each version has an insert, an update and a delete, in this order. */
    static boolean isOne(int type) {
        return (type >= FIRST_OLD && type < FIRST_OLD + 3)
                || (type >= FIRST_NEW && type < FIRST_NEW + 3)
                || type == PARTIAL_JSON;
    }

    public TableName table() {
        return table.name();
    }

    /** Whether foreign keys acted on these rows' children without a word in the log. */
    public boolean cascadesSilently() {
        return (body.getShort(6) & (NO_FOREIGN_KEY_CHECKS | CASCADES_LOGGED)) == 0;
    }

    /** Then a row that a cascade reaches while it is being deleted is logged twice. */
    public boolean logsCascades() {
        return (body.getShort(6) & CASCADES_LOGGED) != 0;
    }

    public List<Change> changes() {
        if (type == PARTIAL_JSON) {
            throw partial("binlog_row_value_options = ''");
        }
        try {
            TableMapEventData map = new TableMapEventDataDeserializer().deserialize(stream(table.map()));
            Cells cells = new Cells(map);
            ByteArrayInputStream in = stream(body);
            in.read(8);
            if (type >= FIRST_NEW) {
                in.read(in.readInteger(2) - 2);
            }
            int action = type - (type >= FIRST_NEW ? FIRST_NEW : FIRST_OLD);
            int width = in.readPackedInteger();
            for (int image = 0; image < (action == 1 ? 2 : 1); image++) {
                if (in.readBitSet(width, true).get(0, width).cardinality() != width) {
                    throw partial("binlog_row_image = FULL");
                }
            }
            List<Change> changes = new ArrayList<>();
            while (in.available() > 0) {
                changes.add(new Change(action == 0 ? null : cells.row(in), action == 2 ? null : cells.row(in)));
            }
            return changes;
        } catch (IOException failure) {
            throw new Failure(
                    "Cannot read a row of " + table() + " in the binlog (" + Failure.reason(failure)
                            + "); run with --copy-again",
                    failure);
        }
    }

    private Failure partial(String setting) {
        return new Failure("The binlog has only a part of a row of " + table() + "; set " + setting
                + " for every session, and run with --copy-again");
    }

    static ByteArrayInputStream stream(ByteBuffer bytes) {
        return new ByteArrayInputStream(
                new java.io.ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.limit()));
    }
}
