package dev.varve.node.rpc;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node process's tie to one frontend: it joins, and stays joined through restarts of that frontend. */
public final class FrontendLink {
    private static final Logger LOG = LoggerFactory.getLogger(FrontendLink.class);

    private final RpcClient frontend;
    private final Call.Join self;
    private final Consumer<Optional<String>> listener;
    private volatile Call.@Nullable Welcome welcome;
    private volatile String trouble = "";

    /** {@code listener} is called after each heartbeat, with the load prefix of a frontend process that has just been lost. */
    FrontendLink(RpcClient frontend, Call.Join self, Consumer<Optional<String>> listener) {
        this.frontend = frontend;
        this.self = self;
        this.listener = listener;
    }

    public Endpoint endpoint() {
        return frontend.endpoint();
    }

    /** Joins, or renews the list of peers; call it every second. Returns whether the frontend could be reached, and fails if it refuses this node. */
    public synchronized boolean heartbeat() {
        Optional<String> before = loadPrefix();
        try {
            welcome = frontend.callWithin(Roster.PATIENCE, Call.JOIN, self);
        } catch (VarveException failure) {
            if (failure.code() != ErrorCode.NODE_LOST) {
                throw failure;
            }
            welcome = null;
            trouble = failure.getMessage();
            before.ifPresent(prefix -> LOG.warn("The frontend at {} was lost; waiting for it", frontend.endpoint()));
        }
        listener.accept(before.equals(loadPrefix()) ? Optional.empty() : before);
        return welcome != null;
    }

    /** Why the last heartbeat that failed did. */
    public String trouble() {
        return trouble;
    }

    Optional<String> loadPrefix() {
        return Optional.ofNullable(welcome).map(Call.Welcome::loadPrefix);
    }

    /** The nodes that the frontend gives work to, each with its endpoint. */
    Stream<Call.Member> members() {
        return Stream.ofNullable(welcome)
                .flatMap(last -> last.members().stream())
                .map(member -> member.endpoint() == null ? new Call.Member(member.id(), frontend.endpoint()) : member);
    }

    RpcClient client() {
        return frontend;
    }
}
