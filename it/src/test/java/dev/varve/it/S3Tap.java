package dev.varve.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A loopback proxy before an S3, which notes the Parquet files that are fetched, and can hold their bytes up. */
final class S3Tap implements AutoCloseable {
    private static final Pattern FETCH = Pattern.compile("^GET \\S*/(t\\d+/\\S+\\.parquet) ");

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<String> fetched = new ConcurrentLinkedQueue<>();
    private volatile CompletableFuture<Void> flowing = CompletableFuture.completedFuture(null);

    S3Tap(SeaweedProcess s3) throws IOException {
        threads.execute(() -> accept(URI.create(s3.endpoint()).getPort()));
    }

    String endpoint() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The files since the last call. */
    List<String> takeFetched() {
        return Stream.generate(fetched::poll).takeWhile(Objects::nonNull).toList();
    }

    /** From now on, each file stops after its first bytes. */
    void stall() {
        flowing = new CompletableFuture<>();
    }

    void resume() {
        flowing.complete(null);
    }

    private void accept(int port) {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                AtomicInteger pieces = new AtomicInteger(Integer.MIN_VALUE);
                threads.execute(() -> pump(client, server, piece -> {
                    Matcher fetch = FETCH.matcher(new String(piece, ISO_8859_1));
                    boolean found = fetch.find();
                    pieces.set(found ? 0 : Integer.MIN_VALUE);
                    if (found) {
                        fetched.add(fetch.group(1));
                    }
                }));
                threads.execute(() -> pump(server, client, piece -> {
                    if (pieces.incrementAndGet() > 3) {
                        flowing.join();
                    }
                }));
            }
        } catch (IOException failure) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private static void pump(Socket from, Socket to, Consumer<byte[]> before) {
        byte[] buffer = new byte[16 << 10];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                before.accept(Arrays.copyOf(buffer, Math.min(length, 512)));
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException expected) {
            // One side has gone, and so the other goes.
        }
    }

    @Override
    public void close() throws IOException {
        resume();
        listener.close();
        threads.shutdown();
    }
}
