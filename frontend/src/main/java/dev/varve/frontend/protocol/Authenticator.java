package dev.varve.frontend.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;

/**
 * The greeting, and the fast path of {@code caching_sha2_password}. The server keeps SHA256(SHA256(password)), so it can
 * check every proof at once and never asks for the password itself.
 */
final class Authenticator {
    static final String PLUGIN = "caching_sha2_password";

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int PROTOCOL_VERSION = 10;
    private static final int NONCE_BYTES = 20;
    private static final int NONCE_FIRST_PART = 8;
    private static final int HASH_BYTES = 32;
    private static final int AUTH_SWITCH = 0xFE;
    private static final int MORE_DATA = 0x01;
    private static final int FAST_PATH_SUCCEEDED = 0x03;

    private final SessionFactory sessions;
    private final String host;
    private final PacketWriter out;

    /** Printable, because clients handle it as a string. */
    private final String nonce =
            new String(RANDOM.ints(NONCE_BYTES, '!', '~' + 1).toArray(), 0, NONCE_BYTES);

    Authenticator(SessionFactory sessions, String host, PacketWriter out) {
        this.sessions = sessions;
        this.host = host;
        this.out = out;
    }

    void greet(long connectionId) {
        int flags = Capabilities.OFFERED.flags();
        out.begin()
                .fixed(1, PROTOCOL_VERSION)
                .terminated(sessions.serverVersion())
                .fixed(4, connectionId)
                .terminated(nonce.substring(0, NONCE_FIRST_PART))
                .fixed(2, flags)
                .fixed(1, ColumnDefinition.UTF8MB4)
                .fixed(2, Replies.AUTOCOMMIT)
                .fixed(2, flags >>> 16)
                .fixed(1, NONCE_BYTES + 1)
                .raw(new byte[10])
                .terminated(nonce.substring(NONCE_FIRST_PART))
                .terminated(PLUGIN)
                .end();
    }

    /** Returns true if the login is proved, and false after asking the client for a proof made by our plugin. */
    boolean begin(Request.Login login) {
        if (login.plugin().equals(PLUGIN) || (isEmpty(login.proof()) && accepts(login.user(), login.proof()))) {
            verify(login.user(), login.proof());
            return true;
        } else if (!login.capabilities().has(Capabilities.PLUGIN_AUTH)) {
            throw ErrorCode.AUTH_NOT_SUPPORTED.error(
                    "Client does not support authentication protocol requested by server: " + PLUGIN);
        }
        out.begin().fixed(1, AUTH_SWITCH).terminated(PLUGIN).terminated(nonce).end();
        return false;
    }

    /** An unknown user and a wrong password get the same error. */
    void verify(String user, ByteString proof) {
        if (!accepts(user, proof)) {
            throw ErrorCode.ACCESS_DENIED.error("Access denied for user '" + user + "'@'" + host + "' (using password: "
                    + (isEmpty(proof) ? "NO" : "YES") + ")");
        }
        if (!isEmpty(proof)) {
            out.begin().fixed(1, MORE_DATA).fixed(1, FAST_PATH_SUCCEEDED).end();
        }
    }

    /** The proof is SHA256(password) XOR SHA256(stored + nonce), and the stored hash is SHA256 of that first term. */
    private boolean accepts(String user, ByteString proof) {
        byte[] stored =
                sessions.passwordHash(user, host).map(ByteString::toArray).orElse(null);
        if (stored == null || stored.length == 0 || proof.size() != HASH_BYTES) {
            return stored != null && stored.length == 0 && isEmpty(proof);
        }
        MessageDigest sha256 = sha256();
        sha256.update(stored);
        byte[] mask = sha256.digest(nonce.getBytes(UTF_8));
        byte[] passwordHash = proof.toArray();
        for (int i = 0; i < HASH_BYTES; i++) {
            passwordHash[i] ^= mask[i];
        }
        return MessageDigest.isEqual(sha256.digest(passwordHash), stored);
    }

    /** Oracle's clients send an empty password as one zero byte. */
    private static boolean isEmpty(ByteString proof) {
        return proof.size() == 0 || proof.equals(ByteString.wrap(new byte[1]));
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JDK has SHA-256", impossible);
        }
    }
}
