package dev.varve.frontend.wire.net;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Bytes that arrive on an event loop, as a stream for one worker. The connection is not read from while the worker is behind,
 * so a fast client fills no memory.
 */
public final class Inflow extends InputStream {
    private static final int MOST_QUEUED_BYTES = 1 << 20;
    private static final long POLL_MILLIS = 100;

    /** A client that sends nothing for this long is given up, since its load holds memory and files. */
    private static final Duration LONGEST_STALL = Duration.ofMinutes(10);

    private final Channel channel;

    // Guarded by this.
    private final Queue<ByteString> queued = new ArrayDeque<>();
    private long queuedBytes;
    private boolean ended;

    // The worker's.
    private InputStream current = InputStream.nullInputStream();
    private Runnable check = () -> {};
    private long total;
    private Duration longestStall = LONGEST_STALL;

    public Inflow(Channel channel) {
        this.channel = channel;
    }

    /** {@code ending} is run while a read waits, and throws to end the wait. */
    public void checkWith(Runnable ending) {
        check = ending;
    }

    /** For a client that is known to pause for longer than is usual. */
    public void allowSilence(Duration longest) {
        longestStall = longest;
    }

    public synchronized void add(ByteString bytes) {
        queued.add(bytes);
        queuedBytes += bytes.size();
        if (queuedBytes > MOST_QUEUED_BYTES) {
            channel.config().setAutoRead(false);
        }
        notifyAll();
    }

    public synchronized void end() {
        ended = true;
        notifyAll();
    }

    /** How many bytes have been taken. */
    public long total() {
        return total;
    }

    /** Skips to the end, or until the client has gone. */
    public void drain() {
        longestStall = LONGEST_STALL;
        check = () -> {};
        try {
            while (advance()) {
                current = InputStream.nullInputStream();
            }
        } catch (VarveException gone) {
            channel.close().awaitUninterruptibly();
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] out, int offset, int length) throws IOException {
        while (length > 0 && current.available() == 0) {
            if (!advance()) {
                return -1;
            }
        }
        return length == 0 ? 0 : current.read(out, offset, length);
    }

    /** A connection that closes early fails the read: half a file must never pass for a whole one. */
    private synchronized boolean advance() {
        long deadline = System.nanoTime() + longestStall.toNanos();
        try {
            while (queued.isEmpty() && !ended) {
                check.run();
                if (!channel.isActive() || System.nanoTime() - deadline > 0) {
                    throw ErrorCode.INTERRUPTED.error("The client has gone or stopped sending");
                }
                wait(POLL_MILLIS);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted", stopped);
        }
        ByteString next = queued.poll();
        if (next == null) {
            return false;
        }
        queuedBytes -= next.size();
        total += next.size();
        if (queuedBytes <= MOST_QUEUED_BYTES / 2 && !channel.config().isAutoRead()) {
            channel.config().setAutoRead(true);
        }
        current = next.stream();
        return true;
    }
}
