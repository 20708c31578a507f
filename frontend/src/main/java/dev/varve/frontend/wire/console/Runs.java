package dev.varve.frontend.wire.console;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.session.Caller;
import dev.varve.frontend.session.ClientSession;
import dev.varve.frontend.session.Sessions;
import dev.varve.frontend.statement.StatementParser;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Gives each script an ordinary session of its account, for as long as it runs, and cancels it on request. */
public final class Runs {

    private static final long CANCEL_AGAIN_MILLIS = 100;

    private record Name(String token, String id) {}

    private final Sessions sessions;
    private final StatementParser parser;

    private final Map<Cancellation, Name> running = new ConcurrentHashMap<>();

    public Runs(Sessions sessions, StatementParser parser) {
        this.sessions = sessions;
        this.parser = parser;
    }

    public Report run(
            SignIns.SignIn who, String address, Script script, ResultMemory.Share memory, Cancellation cancellation) {
        return run(who.token(), who.user(), address, script, memory, cancellation);
    }

    /** For an account that has proved itself with this one request. No sign-in can cancel it. */
    public Report run(Caller caller, Script script, ResultMemory.Share memory, Cancellation cancellation) {
        return run("", caller.origin().account().user(), caller.origin().host(), script, memory, cancellation);
    }

    private Report run(
            String token,
            String user,
            String address,
            Script script,
            ResultMemory.Share memory,
            Cancellation cancellation) {
        running.put(cancellation, new Name(token, script.id()));
        try (ClientSession session =
                sessions.open(sessions.newConnectionId(), user, address, () -> interrupt(cancellation))) {
            session.collateBy(Collation.ofCharset(Charsets.CHARSET));
            cancellation.signal().exceptionally(reason -> {
                cancelUntilEnded(session, cancellation);
                return null;
            });
            return new Run(script, session, parser, memory, cancellation).toEnd();
        } catch (VarveException refused) {
            return Report.refusing(refused);
        } finally {
            running.remove(cancellation);
        }
    }

    /** Returns whether that run was found. */
    public boolean cancel(SignIns.SignIn who, String id) {
        List<Cancellation> found = running.entrySet().stream()
                .filter(run -> run.getValue().equals(new Name(who.token(), id)))
                .map(Map.Entry::getKey)
                .toList();
        found.forEach(Runs::interrupt);
        return !found.isEmpty();
    }

    public void cancelAll(SignIns.SignIn who) {
        running.forEach((cancellation, name) -> {
            if (name.token().equals(who.token())) {
                interrupt(cancellation);
            }
        });
    }

    private static void interrupt(Cancellation cancellation) {
        cancellation.cancel(ErrorCode.INTERRUPTED.error("Query execution was interrupted"));
    }

    /** A session forgets a cancel that comes just before its statement starts. */
    private void cancelUntilEnded(ClientSession session, Cancellation cancellation) {
        if (running.containsKey(cancellation)) {
            session.cancel();
            CompletableFuture.delayedExecutor(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> cancelUntilEnded(session, cancellation));
        }
    }
}
