package dev.varve.frontend.http;

import dev.varve.frontend.protocol.Listener;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;

/** The HTTP port. It answers {@code GET /health}. */
public final class HttpServer implements AutoCloseable {
    private static final int LONGEST_BODY = 64 << 10;
    private static final int IDLE_SECONDS = 60;

    private final Listener listener;

    private HttpServer(Listener listener) {
        this.listener = listener;
    }

    /**
     * Starts to listen. {@code healthy} is called on the event loop, so it must not block.
     *
     * @throws java.net.BindException if the port is taken
     */
    public static HttpServer start(InetSocketAddress address, BooleanSupplier healthy) throws IOException {
        return new HttpServer(Listener.bind("varve-http", 1, address, channel -> channel.pipeline()
                .addLast(
                        new ReadTimeoutHandler(IDLE_SECONDS),
                        new HttpServerCodec(),
                        new HttpServerKeepAliveHandler(),
                        new HttpObjectAggregator(LONGEST_BODY),
                        new HealthHandler(healthy))));
    }

    public int port() {
        return listener.port();
    }

    @Override
    public void close() {
        listener.close();
    }
}
