package dev.varve.frontend.protocol;

import java.nio.file.Path;
import java.time.Instant;

/** One self-signed certificate for all tests. */
public final class TestTls {
    @SuppressWarnings("TimeInStaticInitializer") // Clients check its dates against the real clock.
    public static final Tls OPTIONAL =
            new Tls(Certificates.selfSigned(Path.of("target", "test-tls"), Instant.now()), false);

    private TestTls() {}
}
