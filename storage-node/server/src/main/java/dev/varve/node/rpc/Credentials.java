package dev.varve.node.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The secret that every call carries, and any certificates that protect it. */
public final class Credentials {
    private final String header;

    private final Optional<RpcTls> tls;

    public Credentials(String secret, Optional<RpcTls> tls) {
        this.tls = tls;
        header = "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8));
    }

    Optional<RpcTls> tls() {
        return tls;
    }

    String header() {
        return header;
    }

    boolean matches(@Nullable String given) {
        return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), header.getBytes(UTF_8));
    }
}
