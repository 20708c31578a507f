package dev.varve.client.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.deserialization.TransactionPayloadEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.varve.client.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Reads the binlog of MySQL or MariaDB, and knows where its transactions end.
 *
 * <ul>
 *   <li>{@link #position} is never inside a transaction, so reading again from it repeats no finished one and misses none.
 *   <li>An event is passed over only if its type is known to change no row, or the server has marked it as ignorable.
 * </ul>
 */
public final class Binlog implements AutoCloseable {
    private static final int QUERY = 2;
    private static final int ROTATE = 4;
    private static final int FORMAT = 15;
    private static final int XID = 16;
    private static final int LOAD_QUERY = 18;
    private static final int TABLE_MAP = 19;
    private static final int INCIDENT = 26;
    private static final int XA_PREPARE = 38;
    private static final int PAYLOAD = 40;
    private static final int MARIADB_GTID = 162;
    private static final Set<Integer> HEARTBEATS = Set.of(27, 41);
    private static final Set<Integer> MARIADB_COMPRESSED = Set.of(165, 166, 167, 168, 169, 170, 171);

    /** Stops, the variables and files of statements, their text beside rows, GTIDs, checkpoints and group membership. */
    private static final Set<Integer> WITHOUT_EFFECT =
            Set.of(3, 5, 9, 11, 13, 14, 17, 28, 29, 33, 34, 35, 36, 37, 42, 160, 161, 163, 164);

    private static final int IGNORABLE_FLAG = 0x80;
    private static final int STANDALONE_FLAG = 1;
    private static final int CRC_LENGTH = 4;
    private static final int CANNOT_SEND = 1236;

    private final Dump dump;
    private final Map<Long, RowEvent.Table> tables = new HashMap<>();
    private Position read;
    private Position position;
    private boolean inTransaction;
    private boolean described;
    private int checksumLength;
    private long time;

    /** The events of a compressed transaction that are still to come. */
    private @Nullable ByteArrayInputStream payload;

    private Binlog(BinaryLogClient client, Position from) {
        dump = new Dump(client, from);
        read = from;
        position = from;
    }

    /** Returns once the server has agreed to send it. */
    public static Binlog open(BinaryLogClient client, Position from) throws IOException, InterruptedException {
        Binlog log = new Binlog(client, from);
        try {
            while (!log.described) {
                log.next();
            }
            return log;
        } catch (IOException | InterruptedException | RuntimeException failure) {
            log.close();
            throw failure;
        }
    }

    /** After the last whole transaction. */
    public Position position() {
        return position;
    }

    public boolean inTransaction() {
        return inTransaction;
    }

    /** When the last transaction was written, by the server's clock, in seconds; 0 if none has come since the server was idle. */
    public long time() {
        return time;
    }

    /** Whether another event is there, or arrives within this time. */
    public boolean awaits(Duration wait) throws InterruptedException {
        return payload != null || dump.awaits(wait);
    }

    /** Waits for about a second at most, since an idle server says so. */
    public Logged next() throws IOException, InterruptedException {
        Logged logged;
        if (payload != null) {
            ByteArrayInputStream events = payload;
            byte[] event = Dump.readEvent(events);
            if (events.peek() < 0) {
                events.close();
                payload = null;
            }
            logged = meaning(event, event.length);
        } else {
            byte[] event = receive();
            if (HEARTBEATS.contains(type(event))) {
                time = 0;
                return Logged.Mark.IDLE;
            }
            int end = checkedEnd(event);
            advance(Integer.toUnsignedLong(numbers(event).getInt(13)));
            logged = meaning(event, end);
        }
        if (!inTransaction && payload == null) {
            position = read;
        }
        return logged;
    }

    private byte[] receive() throws IOException, InterruptedException {
        try {
            return dump.next();
        } catch (ServerException refusal) {
            if (refusal.getErrorCode() == CANNOT_SEND) {
                throw gone("MySQL says: " + refusal.getMessage());
            } else if (Objects.toString(refusal.getSqlState(), "").matches("28000|42000")) {
                throw new Failure(
                        "MySQL does not send its binlog: " + refusal.getMessage()
                                + "; grant the account REPLICATION SLAVE",
                        refusal);
            }
            throw refusal;
        }
    }

    private Failure gone(String cause) {
        return new Failure("The binlog from " + position + " on is purged or damaged (" + cause
                + "); run with --copy-again, and let binlog_expire_logs_seconds outlast any pause");
    }

    /** Where the event's body ends. */
    private int checkedEnd(byte[] event) {
        if (type(event) == FORMAT) {
            checksumLength = event[event.length - CRC_LENGTH - 1] == 1 ? CRC_LENGTH : 0;
            return event.length;
        } else if (!described) {
            return event.length - dump.checksumLength();
        }
        int end = event.length - checksumLength;
        if (checksumLength > 0) {
            CRC32 sum = new CRC32();
            sum.update(event, 0, end);
            if ((int) sum.getValue() != numbers(event).getInt(end)) {
                throw gone("an event has a wrong checksum");
            }
        }
        return end;
    }

    /** A header has the low 32 bits of the next offset, or 0 if the event is not in the file at this place. */
    private void advance(long low) {
        if (low != 0 && described) {
            read = new Position(read.file(), read.offset() + ((low - read.offset()) & 0xFFFF_FFFFL), read.began());
        }
    }

    private Logged meaning(byte[] event, int end) throws IOException {
        int type = type(event);
        long written = Integer.toUnsignedLong(numbers(event).getInt(0));
        ByteBuffer body =
                ByteBuffer.wrap(event, Dump.HEADER, end - Dump.HEADER).slice().order(ByteOrder.LITTLE_ENDIAN);
        if (type == QUERY || type == XID) {
            time = written;
        }
        switch (type) {
            case ROTATE -> {
                long offset = body.getLong();
                String file = UTF_8.decode(body).toString();
                if (!file.equals(read.file())) {
                    read = new Position(file, offset, 0);
                }
            }
            case FORMAT -> {
                if (read.began() != 0 && read.began() != written) {
                    throw gone("it was reset, and another file has that name");
                }
                read = new Position(read.file(), read.offset(), written);
                described = true;
                // A crash can leave a file with half a transaction.
                return inTransaction ? ended(Logged.Mark.UNDONE) : Logged.Mark.OTHER;
            }
            case MARIADB_GTID -> inTransaction = (body.get(12) & STANDALONE_FLAG) == 0;
            case QUERY, LOAD_QUERY -> {
                return statement(body, type == LOAD_QUERY);
            }
            case XID -> {
                return ended(Logged.Mark.OTHER);
            }
            case XA_PREPARE -> {
                return ended(body.get() == 0 ? Logged.Mark.PREPARED : Logged.Mark.OTHER);
            }
            case TABLE_MAP -> tables.put(tableId(body), RowEvent.Table.of(body));
            case PAYLOAD -> payload = unpacked(body);
            case INCIDENT -> {
                return new Logged.Unreadable("a gap, which the server has marked as an incident");
            }
            default -> {
                if (RowEvent.isOne(type)) {
                    return new RowEvent(Objects.requireNonNull(tables.get(tableId(body))), type, body);
                } else if (MARIADB_COMPRESSED.contains(type)) {
                    return new Logged.Unreadable("compressed events; set log_bin_compress = OFF");
                } else if (!WITHOUT_EFFECT.contains(type) && (event[17] & IGNORABLE_FLAG) == 0) {
                    return new Logged.Unreadable("an event of the unknown type " + type);
                }
            }
        }
        return Logged.Mark.OTHER;
    }

    private Logged ended(Logged how) {
        inTransaction = false;
        tables.clear();
        return how;
    }

    private Logged statement(ByteBuffer body, boolean isLoad) {
        int variables = isLoad ? 26 : 13;
        int name = variables + Short.toUnsignedInt(body.getShort(11));
        int text = name + Byte.toUnsignedInt(body.get(8)) + 1;
        ByteBuffer sql = body.slice(text, body.limit() - text);
        String start =
                ISO_8859_1.decode(sql.slice(0, Math.min(sql.limit(), 12))).toString();
        if (start.equals("BEGIN") || start.startsWith("XA START")) {
            inTransaction = true;
            return Logged.Mark.OTHER;
        } else if (start.equals("COMMIT")) {
            return ended(Logged.Mark.OTHER);
        } else if (start.equals("ROLLBACK")) {
            return ended(Logged.Mark.UNDONE);
        } else if (start.startsWith("ROLLBACK TO")) {
            return Logged.Mark.UNDONE;
        }
        return new Logged.Statement(
                UTF_8.decode(body.slice(name, text - name - 1)).toString(), sql, collation(body, variables, name));
    }

    /** A statement's variables are a code and a value each. Only the flags, the mode, the catalog and the increments precede it. */
    private static int collation(ByteBuffer body, int from, int to) {
        int at = from;
        while (at < to && body.get(at) != 4) {
            at += switch (body.get(at)) {
                case 0, 3 -> 5;
                case 1 -> 9;
                case 6 -> 2 + body.get(at + 1);
                default -> to;
            };
        }
        return at < to ? Short.toUnsignedInt(body.getShort(at + 1)) : 0;
    }

    /** The library's own reader would hold all of the transaction's rows at once. */
    private static ByteArrayInputStream unpacked(ByteBuffer body) throws IOException {
        ByteArrayInputStream in = RowEvent.stream(body);
        boolean compressed = true;
        for (int field = in.readPackedInteger(); field != 0; field = in.readPackedInteger()) {
            byte[] value = in.read(in.readPackedInteger());
            if (field == TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_COMPRESSION_TYPE_FIELD) {
                compressed = value[0] == 0;
            }
        }
        return compressed ? new ByteArrayInputStream(new BufferedInputStream(new ZstdInputStream(in))) : in;
    }

    private static long tableId(ByteBuffer body) {
        return body.getLong(0) & 0xFFFF_FFFF_FFFFL;
    }

    private static int type(byte[] event) {
        return Byte.toUnsignedInt(event[4]);
    }

    private static ByteBuffer numbers(byte[] event) {
        return ByteBuffer.wrap(event).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void close() throws IOException {
        try (Dump unused = dump) {
            if (payload != null) {
                payload.close();
            }
        }
    }
}
