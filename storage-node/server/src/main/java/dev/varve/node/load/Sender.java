package dev.varve.node.load;

import static java.util.Objects.requireNonNull;

import dev.varve.api.load.LoadReceiver;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.load.Route;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The channels of one sink instance, one to each node that it has opened. All of it runs on the instance's mailbox.
 *
 * <p>Closing is one-way, and only the instance starts it: empty queues never mean that the work is done. It waits until
 * every batch is acknowledged, and then takes two steps. First all anchors at once, since each waits for every instance,
 * and instances that took them in different orders would wait for each other. Their answers prove that no instance can
 * open anything any more, and only then may the other nodes be told, which finish as soon as all who opened have closed.
 */
final class Sender {
    /** The instance takes no more rows while this much is queued or unacknowledged. */
    private static final long MOST_PENDING_BYTES = 8L << 20;

    private static final int BATCHES_IN_FLIGHT = 4;

    private final LoadSpec load;
    private final int instance;
    private final IntFunction<LoadReceiver> peers;
    private final Mailbox mailbox;
    private final SortedMap<Integer, Channel> channels = new TreeMap<>();
    private long pendingBytes;
    private long rowsAcknowledged;
    private boolean closing;
    private @Nullable Wait waiting;

    /** What to do once no more than some bytes are pending. */
    private record Wait(long bytes, Runnable then) {}

    Sender(LoadSpec load, int instance, IntFunction<LoadReceiver> peers, Mailbox mailbox) {
        this.load = load;
        this.instance = instance;
        this.peers = peers;
        this.mailbox = mailbox;
    }

    /** Opens routes on every node that owns one of their buckets, and goes on when all have answered. */
    void open(List<Route> routes, boolean init, Runnable then) {
        checkNotClosing();
        SortedMap<Integer, List<Long>> routeIds = new TreeMap<>();
        for (Route route : routes) {
            route.bucketOwners().stream().distinct().forEach(node -> routeIds.computeIfAbsent(
                            node, first -> new ArrayList<>())
                    .add(route.id()));
        }
        Runnable answered = Futures.countdown(routeIds.size(), then);
        routeIds.forEach((node, ids) -> {
            Channel channel = channels.computeIfAbsent(node, first -> new Channel(peers.apply(node), init));
            LoadReceiver.Open message = new LoadReceiver.Open(load, instance, init, List.copyOf(ids));
            mailbox.call(() -> channel.receiver.open(message), reply -> answered.run());
        });
    }

    void send(Router.Parcel parcel) {
        checkNotClosing();
        Channel channel = requireNonNull(channels.get(parcel.node()));
        pendingBytes += parcel.bytes().size();
        channel.queue.add(parcel);
        channel.flush();
    }

    /** Goes on when the queues have room for another batch. */
    void awaitRoom(Runnable then) {
        await(new Wait(MOST_PENDING_BYTES, then));
    }

    /** Goes on, with the receivers' reports, when every channel's close is answered. */
    void close(Consumer<List<ReceiverReport>> then) {
        closing = true;
        List<ReceiverReport> reports = new ArrayList<>();
        await(new Wait(
                0,
                () -> closeAll(
                        true, reports, () -> closeAll(false, reports, () -> then.accept(List.copyOf(reports))))));
    }

    long rowsAcknowledged() {
        return rowsAcknowledged;
    }

    private void closeAll(boolean anchors, List<ReceiverReport> reports, Runnable then) {
        List<Channel> chosen = channels.values().stream()
                .filter(channel -> channel.anchor == anchors)
                .toList();
        Runnable answered = Futures.countdown(chosen.size(), then);
        LoadReceiver.Close message = new LoadReceiver.Close(load.id(), instance);
        for (Channel channel : chosen) {
            mailbox.call(() -> channel.receiver.close(message), report -> {
                reports.add(report);
                answered.run();
            });
        }
    }

    private void await(Wait wait) {
        boolean over = pendingBytes <= wait.bytes();
        waiting = over ? null : wait;
        if (over) {
            wait.then().run();
        }
    }

    private void checkNotClosing() {
        if (closing) {
            throw new IllegalStateException("the sender is closing");
        }
    }

    private final class Channel {
        private final LoadReceiver receiver;
        private final boolean anchor;
        private final Queue<Router.Parcel> queue = new ArrayDeque<>();
        private long nextNumber;
        private int inFlight;

        Channel(LoadReceiver receiver, boolean anchor) {
            this.receiver = receiver;
            this.anchor = anchor;
        }

        void flush() {
            while (inFlight < BATCHES_IN_FLIGHT && !queue.isEmpty()) {
                Router.Parcel parcel = queue.remove();
                LoadReceiver.Batch message = new LoadReceiver.Batch(load.id(), instance, nextNumber++, parcel.bytes());
                inFlight++;
                mailbox.call(() -> receiver.write(message), reply -> acknowledged(parcel));
            }
        }

        private void acknowledged(Router.Parcel parcel) {
            inFlight--;
            pendingBytes -= parcel.bytes().size();
            rowsAcknowledged += parcel.rows();
            flush();
            if (waiting != null) {
                await(waiting);
            }
        }
    }
}
