package dev.varve.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for programs that must be told theirs. */
final class Ports {
    /** Below those that the system hands out, so that a port stays free while its program restarts. Each JVM has its own stretch. */
    private static final AtomicInteger NEXT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 100) * 100);

    private Ports() {}

    static int free() {
        while (true) {
            try (ServerSocket free = new ServerSocket(NEXT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return free.getLocalPort();
            } catch (BindException taken) {
                // The next one may be free.
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
