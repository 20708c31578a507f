package dev.varve.node.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The secret that every call carries. */
public final class Token {
    private final String header;

    public Token(String secret) {
        header = "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8));
    }

    String header() {
        return header;
    }

    boolean matches(@Nullable String given) {
        return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), header.getBytes(UTF_8));
    }
}
