package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.access.PasswordCheck;
import org.jspecify.annotations.Nullable;

/** What the MySQL protocol needs from the rest of the server. */
public interface SessionFactory {
    /** The version in the greeting. */
    String serverVersion();

    PasswordCheck password(String user, String host);

    /** Starts the session of a client that has proved its password. {@code disconnect} closes its connection. */
    ClientSession open(long connectionId, String user, String host, Runnable disconnect);

    /** The id of a new connection, which no other has on any frontend. */
    long newConnectionId();

    /** Tells how a login has ended. */
    void loginEnded(long connectionId, String user, String host, @Nullable ErrorCode refusal);

    /** The answer to COM_STATISTICS. */
    String statistics();
}
