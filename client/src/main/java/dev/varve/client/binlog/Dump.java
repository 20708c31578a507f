package dev.varve.client.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.varve.client.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A server's binlog from a position on, as the bytes of each event. A thread reads a few megabytes ahead. */
final class Dump implements AutoCloseable {
    static final int HEADER = 19;

    private static final int AHEAD = 4 << 20;
    private static final int SILENT_SECONDS = 60;

    /** Held, since a logger that is collected forgets its level. */
    private static final Logger LIBRARY = Logger.getLogger("com.github.shyiko.mysql.binlog");

    /** An empty event follows the last. */
    private final BlockingQueue<byte[]> events = new LinkedBlockingQueue<>();

    private final Semaphore room = new Semaphore(AHEAD);
    private final Socket socket = new Socket();
    private final Thread reader;
    private volatile Throwable end = new EOFException("the server closed it");
    private volatile int checksumLength;

    Dump(BinaryLogClient client, Position from) {
        LIBRARY.setLevel(Level.OFF);
        client.setBinlogFilename(from.file());
        client.setBinlogPosition(from.offset());
        // A server disconnects a replica when another comes with its id.
        client.setServerId(ThreadLocalRandom.current().nextLong(1L << 30, 1L << 31));
        client.setKeepAlive(false);
        client.setHeartbeatInterval(1000);
        client.setConnectTimeout(TimeUnit.SECONDS.toMillis(SILENT_SECONDS));
        client.setNetWriteTimeout(TimeUnit.DAYS.toSeconds(1));
        client.setSocketFactory(() -> socket);
        client.setEventDeserializer(new Queueing());
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient unused, Exception failure) {
                end = failure;
            }
        });
        reader = new Thread(() -> read(client), "binlog");
        reader.setDaemon(true);
        reader.start();
    }

    /** The library would skip an event that it cannot read, and its dates and times lose signs and zeros. So it reads none. */
    private final class Queueing extends EventDeserializer {
        @Override
        @SuppressWarnings("deprecation")
        public void setChecksumType(ChecksumType type) {
            checksumLength = type.getLength();
        }

        /** Only after a SocketException does the library stop reading. */
        @Override
        public Event nextEvent(ByteArrayInputStream in) throws SocketException {
            try {
                byte[] event = readEvent(in);
                room.acquire(Math.min(event.length, AHEAD));
                events.add(event);
            } catch (IOException | InterruptedException | RuntimeException failure) {
                throw new SocketException(Failure.reason(failure));
            }
            EventHeaderV4 ignored = new EventHeaderV4();
            ignored.setEventType(EventType.UNKNOWN);
            return new Event(ignored, null);
        }
    }

    static byte[] readEvent(ByteArrayInputStream in) throws IOException {
        byte[] header = in.read(HEADER);
        byte[] event = Arrays.copyOf(
                header, ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(9));
        in.fill(event, HEADER, event.length - HEADER);
        return event;
    }

    private void read(BinaryLogClient client) {
        try {
            client.connect();
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            end = failure;
        } finally {
            events.add(new byte[0]);
        }
    }

    /** Of the events before the first format description. */
    int checksumLength() {
        return checksumLength;
    }

    /** Whether an event arrives within this time. */
    boolean awaits(Duration time) throws InterruptedException {
        if (events.isEmpty() && !time.isNegative()) {
            Thread.sleep(time.toMillis());
        }
        return !events.isEmpty();
    }

    byte[] next() throws IOException, InterruptedException {
        byte[] event = events.poll(SILENT_SECONDS, TimeUnit.SECONDS);
        if (event == null) {
            throw new SocketException("it was silent for " + SILENT_SECONDS + " seconds");
        } else if (event.length == 0) {
            if (end instanceof IOException failure) {
                throw failure;
            }
            throw new Failure(
                    end instanceof OutOfMemoryError
                            ? "An event of the binlog does not fit in memory; give more with VARVE_JAVA_OPTS=-Xmx..."
                            : "Cannot read the binlog: " + Failure.reason(end),
                    end);
        }
        room.release(Math.min(event.length, AHEAD));
        return event;
    }

    @Override
    public void close() throws IOException {
        reader.interrupt();
        socket.close();
    }
}
