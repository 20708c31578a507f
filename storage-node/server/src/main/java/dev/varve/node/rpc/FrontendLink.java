package dev.varve.node.rpc;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.StorageNode;
import dev.varve.api.VarveException;
import dev.varve.api.load.PartitionService;
import dev.varve.api.load.Route;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node process's tie to its frontend: it joins, stays joined through restarts of the frontend, and learns of its peers. */
public final class FrontendLink implements PartitionService, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FrontendLink.class);

    private final Token token;
    private final RpcClient frontend;
    private final Call.Join self;
    private final Map<Integer, RemoteNode> peers = new ConcurrentHashMap<>();
    private boolean joined;

    public FrontendLink(
            Endpoint frontendEndpoint, Token token, int id, Endpoint ownEndpoint, ClusterIdentity identity) {
        this.token = token;
        this.frontend = new RpcClient(frontendEndpoint, token, () -> {});
        this.self = new Call.Join(id, ownEndpoint, identity);
    }

    /**
     * Joins, or renews the list of peers; call it every second. Returns whether the frontend could be reached, and fails if
     * it refuses this node.
     */
    public synchronized boolean heartbeat() {
        List<Call.Member> members = List.of();
        boolean wasJoined = joined;
        try {
            members = List.of(frontend.callWithin(Roster.PATIENCE, Call.JOIN, self));
            joined = true;
        } catch (VarveException failure) {
            if (failure.code() != ErrorCode.NODE_LOST) {
                throw failure;
            }
            joined = false;
            if (wasJoined) {
                LOG.warn("The frontend at {} was lost; waiting for it", frontend.endpoint());
            }
        }
        Set<Integer> ids = members.stream().map(Call.Member::id).collect(Collectors.toSet());
        List.copyOf(peers.values()).stream()
                .filter(peer -> !ids.contains(peer.id()))
                .forEach(this::forget);
        for (Call.Member member : members) {
            if (member.id() != self.id()) {
                peers.computeIfAbsent(
                        member.id(),
                        id -> connect(id, Objects.requireNonNullElse(member.endpoint(), frontend.endpoint())));
            }
        }
        return joined;
    }

    /** Another node. One that joined within the last second costs a call to the frontend. */
    public StorageNode peer(int id) {
        if (!peers.containsKey(id)) {
            heartbeat();
        }
        RemoteNode peer = peers.get(id);
        if (peer == null) {
            throw ErrorCode.NODE_LOST.error("Storage node " + id + " is not alive");
        }
        return peer;
    }

    @Override
    public CompletableFuture<List<Route>> routes(String loadId, List<Tuple> values) {
        Call.FindRoutes request = new Call.FindRoutes(loadId, values);
        return frontend.callOnce(Call.ROUTES, request, request).thenApply(List::of);
    }

    @Override
    public CompletableFuture<Optional<ByteString>> nextBatch(String loadId) {
        return frontend.call(Call.NEXT_BATCH, loadId)
                .thenApply(batch -> Stream.of(batch).findFirst());
    }

    /** A connection that breaks is replaced by a fresh one, which has no reconnection delay to sit out. */
    private RemoteNode connect(int id, Endpoint endpoint) {
        AtomicReference<RemoteNode> peer = new AtomicReference<>();
        RemoteNode connected =
                new RemoteNode(id, new RpcClient(endpoint, token, () -> forget(requireNonNull(peer.get()))));
        peer.set(connected);
        return connected;
    }

    private void forget(RemoteNode peer) {
        peers.remove(peer.id(), peer);
        peer.client().close();
    }

    @Override
    public void close() {
        frontend.close();
        peers.values().forEach(this::forget);
    }
}
