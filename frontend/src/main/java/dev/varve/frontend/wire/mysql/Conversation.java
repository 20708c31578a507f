package dev.varve.frontend.wire.mysql;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.client.Encryption;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.session.ClientSession;
import dev.varve.frontend.session.SessionFactory;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection's progress from greeting through login to commands. Its methods run one at a time and may block, except
 * {@link #cancel}. Before login, and in the middle of one, every error ends the connection.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from how the closing of a channel ends.
final class Conversation {
    private record Proving(Request.Login login, Authenticator.Step next) {}

    private final Channel channel;
    private final long id;
    private final String host;
    private final SessionFactory sessions;
    private final boolean tlsRequired;
    private final Runnable onLogin;
    private final PacketWriter out;
    private final Authenticator authenticator;

    private volatile @Nullable ClientSession session;
    private @Nullable Commands commands;
    private @Nullable Proving awaitingProof;
    private boolean over;
    /** The user of a login that has not ended. */
    private @Nullable String entering;

    Conversation(
            Channel channel,
            long id,
            String host,
            SessionFactory sessions,
            PasswordKey key,
            boolean tlsRequired,
            Runnable onLogin) {
        this.tlsRequired = tlsRequired;
        this.channel = channel;
        this.id = id;
        this.host = host;
        this.sessions = sessions;
        this.onLogin = onLogin;
        out = new PacketWriter(channel);
        authenticator = new Authenticator(sessions, key, host, out);
    }

    void greet() {
        authenticator.greet(id);
        out.flush();
    }

    void handle(Request.Numbered message) {
        if (over || !channel.isActive()) {
            return;
        }
        out.awaitSent();
        out.startAnswer(message.replySequence());
        try {
            dispatch(message.request());
        } catch (RuntimeException | Error failure) {
            over |= commands == null;
            loginEnded(VarveException.from(failure).code());
            Replies.error(out, VarveException.from(failure));
        } finally {
            if (over) {
                out.flushAndClose();
            } else {
                out.flush();
            }
        }
    }

    private void dispatch(Request request) {
        if (request instanceof Request.Refused refused) {
            over = refused.fatal();
            throw refused.error();
        } else if (request == Request.Plain.QUIT) {
            over = true;
        } else if (request instanceof Request.Login login && awaitingProof == null) {
            close();
            entering = login.user();
            if (tlsRequired && encryption().isEmpty()) {
                throw ErrorCode.INSECURE_CONNECTION.error(
                        "Connections using insecure transport are prohibited by --require-tls");
            }
            proceed(login, authenticator.begin(login, encryption().isPresent()));
        } else if (request instanceof Request.Continuation proof && awaitingProof != null) {
            proceed(awaitingProof.login(), awaitingProof.next().take(proof.payload()));
        } else if (request instanceof Request.Continuation || commands == null) {
            over = true;
            throw ErrorCode.PACKETS_OUT_OF_ORDER.error("Got packets out of order");
        } else {
            commands.run(request);
        }
    }

    private void proceed(Request.Login login, Optional<Authenticator.Step> next) {
        next.ifPresentOrElse(step -> awaitingProof = new Proving(login, step), () -> open(login));
    }

    private void open(Request.Login login) {
        awaitingProof = null;
        ClientSession opened = sessions.open(id, login.user(), host, channel::close);
        session = opened;
        opened.collateBy(Charsets.ofLogin(login.collation()));
        encryption().ifPresent(opened::encryptedWith);
        if (login.capabilities().has(Capabilities.LOCAL_FILES)) {
            opened.readsFilesThrough((name, check) -> new Upload(channel, out, name, check));
        }
        if (!login.database().isEmpty()) {
            Commands.useDatabase(opened, login.database());
        }
        commands = new Commands(sessions, opened, login.capabilities(), out, channel::isActive);
        loginEnded(null);
        onLogin.run();
        new Replies(out, login.capabilities()).ok(opened.status());
    }

    private void loginEnded(@Nullable ErrorCode refusal) {
        if (entering != null) {
            sessions.loginEnded(id, entering, host, refusal);
            entering = null;
        }
    }

    private Optional<Encryption> encryption() {
        return Optional.ofNullable(channel.pipeline().get(SslHandler.class))
                .map(tls -> tls.engine().getSession())
                .map(tls -> new Encryption(tls.getProtocol(), tls.getCipherSuite()));
    }

    /** How long to wait for the next packet. */
    Duration idleLimit() {
        ClientSession current = session;
        return current == null ? ConnectionHandler.LOGIN_TIMEOUT : current.idleLimit();
    }

    void cancel() {
        ClientSession current = session;
        if (current != null) {
            current.cancel();
        }
    }

    /** Ends the session, if there is one. */
    void close() {
        // A client that leaves in the middle may have learnt that its guess was wrong.
        loginEnded(ErrorCode.ACCESS_DENIED);
        ClientSession current = session;
        Commands last = commands;
        session = null;
        commands = null;
        try (current) {
            if (last != null) {
                last.close();
            }
        }
    }
}
