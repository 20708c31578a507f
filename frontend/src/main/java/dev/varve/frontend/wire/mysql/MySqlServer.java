package dev.varve.frontend.wire.mysql;

import dev.varve.frontend.base.client.Limits;
import dev.varve.frontend.session.SessionFactory;
import dev.varve.frontend.wire.net.Listener;
import dev.varve.frontend.wire.net.Tls;
import io.netty.channel.Channel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves MySQL's protocol. Event loops frame and decode packets; each connection's commands then run one at a time on
 * worker threads, which may block. An idle connection holds no thread.
 */
public final class MySqlServer implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(MySqlServer.class);
    private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(30);

    private final ExecutorService workers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("varve-session", true));
    private final Map<Long, CompletableFuture<Void>> connections = new ConcurrentHashMap<>();

    private final PacketBudget budget = new PacketBudget(Limits.LONG_COMMAND_BYTES);
    private final PasswordKey key = new PasswordKey();
    private final Listener listener;

    private MySqlServer(InetSocketAddress address, SessionFactory sessions, Tls tls) throws IOException {
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        listener = Listener.bind("varve-mysql", threads, address, channel -> accept(channel, sessions, tls));
    }

    /**
     * Starts to listen.
     *
     * @throws java.net.BindException if the port is taken
     */
    public static MySqlServer start(InetSocketAddress address, SessionFactory sessions, Tls tls) throws IOException {
        return new MySqlServer(address, sessions, tls);
    }

    public int port() {
        return listener.port();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Removing from a map cannot fail.
    private void accept(Channel channel, SessionFactory sessions, Tls tls) {
        long id = sessions.newConnectionId();
        String host = ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress();
        CompletableFuture<Void> ended =
                ConnectionHandler.install(channel, id, host, sessions, tls, key, budget, workers);
        connections.put(id, ended);
        ended.thenRun(() -> connections.remove(id));
    }

    /** Closes all connections, cancels their statements and waits for their sessions to close. */
    @Override
    public void close() {
        listener.close();
        CompletableFuture.allOf(connections.values().toArray(CompletableFuture<?>[]::new))
                .orTimeout(PATIENCE_AT_CLOSE.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(late -> {
                    LOG.warn(
                            "{} sessions did not stop within {} seconds",
                            connections.size(),
                            PATIENCE_AT_CLOSE.toSeconds());
                    return null;
                })
                .join();
        workers.shutdown();
    }
}
