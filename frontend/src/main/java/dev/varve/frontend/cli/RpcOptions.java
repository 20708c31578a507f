package dev.varve.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.wire.net.Certificates;
import dev.varve.node.rpc.Credentials;
import dev.varve.node.rpc.RpcTls;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a cluster's processes know one another. The secret is never a flag, which other users of the machine could see. */
final class RpcOptions {
    @Option(
            names = "--rpc-tls-cert",
            paramLabel = "FILE",
            description = "Encrypt calls between processes with this PEM certificate chain, which is for the name "
                    + RpcTls.NAME + ".")
    private @Nullable Path certificate;

    @Option(names = "--rpc-tls-key", paramLabel = "FILE", description = "That certificate's unencrypted PEM key.")
    private @Nullable Path key;

    @Option(
            names = "--rpc-tls-ca",
            paramLabel = "FILE",
            description = "The certificates that vouch for the other processes, if not that one itself.")
    private @Nullable Path trusted;

    Credentials credentials() {
        String secret = System.getenv("VARVE_CLUSTER_TOKEN");
        if (secret == null || secret.isBlank()) {
            throw ErrorCode.INVALID.error(
                    "Set VARVE_CLUSTER_TOKEN to a secret that the frontend and all its nodes share");
        } else if (certificate == null && key == null && trusted == null) {
            return new Credentials(secret, Optional.empty());
        } else if (certificate == null || key == null) {
            throw ErrorCode.INVALID.error("--rpc-tls-cert and --rpc-tls-key must be given together");
        }
        // For its errors, which name the fault.
        Certificates.read(certificate, key);
        return new Credentials(
                secret, Optional.of(new RpcTls(certificate, key, requireNonNullElse(trusted, certificate))));
    }

    Stream<Path> secretFiles() {
        return Stream.ofNullable(key);
    }
}
