package dev.varve.frontend.statement;

import dev.varve.frontend.base.client.Encryption;
import dev.varve.frontend.base.client.LocalFiles;
import dev.varve.frontend.statement.state.SessionState;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's connection, as statements see it. Only {@link #activity} and the methods after it may be called for another one. */
public interface Connection {
    /** What a connection is doing; {@code sql} is null while it is idle. */
    record Activity(SessionState session, @Nullable String sql, Instant since, Encryption encryption) {}

    SessionState state();

    void setState(SessionState next);

    void useDatabase(String name);

    Transactions transactions();

    PreparedStatements prepared();

    LocalFiles files();

    NamedLocks.Holder namedLocks();

    /** That of a writer which lasts until the connection ends or is reset. */
    String writerId();

    /** Ends the unfinished queries that may be reading what a rollback is about to delete. */
    void cancelCursorsOfTransaction();

    /** Whether the other frontends have given this one up since the connection was made. Its writes may then be of any age. */
    boolean hasLapsed();

    /** Whether it makes a run of scheduled SQL, whose rows must not commit once it has lapsed. */
    boolean servesJob();

    Activity activity();

    /** Interrupts the running statement, if there is one. */
    void cancel();

    void disconnect();

    /** Rolls back its transaction and lifts its table locks, if it is idle and has been since a time that is too long ago. */
    void expireIfIdle(Predicate<Instant> tooLongAgo);
}
