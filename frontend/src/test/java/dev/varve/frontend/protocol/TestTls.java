package dev.varve.frontend.protocol;

import java.nio.file.Path;
import java.time.Instant;

/** One self-signed certificate for all tests. */
final class TestTls {
    @SuppressWarnings("TimeInStaticInitializer") // Clients check its dates against the real clock.
    static final Tls OPTIONAL = new Tls(Certificates.selfSigned(Path.of("target", "test-tls"), Instant.now()), false);

    private TestTls() {}
}
