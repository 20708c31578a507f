package dev.varve.node.rpc;

import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.memory.RootAllocator;

/** A connection to one other process. Flight's calls block, so each that is waiting has a thread. */
final class RpcClient implements AutoCloseable {
    static final Executor CALLERS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "varve-rpc");
        thread.setDaemon(true);
        return thread;
    });

    private final Endpoint endpoint;
    private final ManagedChannel channel;
    private final FlightClient flight;
    private final CallOption authorization;
    private final Runnable onLost;
    private final Map<Object, CompletableFuture<?>> waiting = new ConcurrentHashMap<>();

    /** {@code onLost} runs before any caller hears that the connection has failed. */
    RpcClient(Endpoint endpoint, Credentials credentials, Runnable onLost) {
        this.endpoint = endpoint;
        this.onLost = onLost;
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(endpoint.host(), endpoint.port()))
                .maxInboundMessageSize(Integer.MAX_VALUE);
        channel = credentials
                .tls()
                .map(tls -> tls.connect(builder))
                .orElseGet(builder::usePlaintext)
                .build();
        flight = FlightGrpcUtils.createFlightClient(new RootAllocator(), channel);
        authorization = new CredentialCallOption(headers -> headers.insert("authorization", credentials.header()));
    }

    Endpoint endpoint() {
        return endpoint;
    }

    <Q, R> CompletableFuture<R> call(Call<Q, R> call, Q request) {
        return CompletableFuture.supplyAsync(() -> invoke(call, request, authorization), CALLERS);
    }

    /**
     * For messages that a sink repeats while it has no answer. This transport loses nothing without failing, so a repeat
     * just shares the answer of the call that is waiting, rather than taking another thread.
     */
    @SuppressWarnings("unchecked") // Equal requests have one type, and so one type of reply.
    <Q, R> CompletableFuture<R> callOnce(Call<Q, R> call, Q request, Object identity) {
        CompletableFuture<R> reply =
                (CompletableFuture<R>) waiting.computeIfAbsent(identity, first -> call(call, request));
        return reply.whenComplete((value, failure) -> waiting.remove(identity, reply));
    }

    <Q, R> R callWithin(Duration limit, Call<Q, R> call, Q request) {
        // After a failure gRPC waits longer and longer before it reconnects; these callers pace themselves.
        channel.resetConnectBackoff();
        return invoke(call, request, authorization, CallOptions.timeout(limit.toMillis(), TimeUnit.MILLISECONDS));
    }

    FlightStream stream(Fragment fragment) {
        return flight.getStream(new Ticket(Wire.encode(fragment)), authorization);
    }

    VarveException failure(RuntimeException cause) {
        if (!RpcErrors.wasSent(cause) && !Thread.currentThread().isInterrupted()) {
            onLost.run();
        }
        return RpcErrors.received(cause, endpoint);
    }

    private <Q, R> R invoke(Call<Q, R> call, Q request, CallOption... options) {
        Action action = new Action(call.name(), Wire.encode(request));
        List<Result> results = new ArrayList<>();
        try {
            flight.doAction(action, options).forEachRemaining(results::add);
        } catch (RuntimeException cause) {
            throw failure(cause);
        }
        return Wire.decode(results.get(0).getBody(), call.reply());
    }

    /** Fails every call that is waiting, and every later one. */
    @Override
    public void close() {
        channel.shutdownNow();
    }
}
