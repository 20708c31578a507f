package dev.varve.frontend.wire.http;

import dev.varve.frontend.wire.net.Listener;
import dev.varve.frontend.wire.net.Tls;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The HTTP port, which takes both plain and TLS connections. */
public final class HttpServer implements AutoCloseable {
    private static final int MOST_RUNNING = 128;
    private static final int PROBES = 4;
    private static final int IDLE_SECONDS = 60;
    private static final int LONGEST_HEADERS = 256 << 10;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int PATIENCE_AT_CLOSE_SECONDS = 30;

    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            MOST_RUNNING,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            new DefaultThreadFactory("varve-request", true));
    /** Their own, so that a busy server still says how it is. */
    private final ExecutorService probes = new ThreadPoolExecutor(
            PROBES,
            PROBES,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_RUNNING),
            new DefaultThreadFactory("varve-probe", true));

    private final Listener listener;

    private HttpServer(InetSocketAddress address, Routes routes, Tls tls) throws IOException {
        HttpDecoderConfig limits =
                new HttpDecoderConfig().setMaxHeaderSize(LONGEST_HEADERS).setMaxChunkSize(CHUNK_BYTES);
        listener = Listener.bind("varve-http", 1, address, channel -> channel.pipeline()
                .addLast(
                        new IdleStateHandler(true, 0, 0, IDLE_SECONDS, TimeUnit.SECONDS),
                        new OptionalSslHandler(tls.context()),
                        new HttpServerCodec(limits),
                        new SlowAnswers(),
                        new CallHandler(
                                call -> routes.answer(call, tls.required()),
                                request -> isProbe(request) ? probes : workers)));
    }

    /** Doris' connectors ask for the root before each load. */
    private static boolean isProbe(HttpRequest request) {
        return (Health.PATHS.contains(request.uri()) || List.of("/", "/metrics").contains(request.uri()))
                && HttpUtil.getContentLength(request, 0L) == 0
                && !HttpUtil.isTransferEncodingChunked(request);
    }

    /**
     * Starts to listen.
     *
     * @throws java.net.BindException if the port is taken
     */
    public static HttpServer start(InetSocketAddress address, Routes routes, Tls tls) throws IOException {
        return new HttpServer(address, routes, tls);
    }

    public int port() {
        return listener.port();
    }

    /** Closing the connections cancels their requests, and this waits for those to end. */
    @Override
    public void close() {
        listener.close();
        workers.shutdown();
        probes.shutdown();
        try {
            workers.awaitTermination(PATIENCE_AT_CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}
