package dev.varve.frontend.protocol;

import dev.varve.api.type.ByteString;
import java.util.Optional;

/** What the MySQL protocol needs from the rest of the server. */
public interface SessionFactory {
    /** The version in the greeting. */
    String serverVersion();

    /** SHA256(SHA256(password)); no bytes for an empty password; absent for an unknown user. */
    Optional<ByteString> passwordHash(String user, String host);

    /** Starts the session of a client that has proved its password. {@code disconnect} closes its connection. */
    ClientSession open(long connectionId, String user, String host, Runnable disconnect);

    /** The answer to COM_STATISTICS. */
    String statistics();
}
