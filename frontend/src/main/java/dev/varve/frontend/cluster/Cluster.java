package dev.varve.frontend.cluster;

import dev.varve.api.ErrorCode;
import dev.varve.api.StorageNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The live storage nodes that this frontend can give work to. They share one store, so any of them can read any file. */
public final class Cluster {
    private final ConcurrentNavigableMap<Integer, StorageNode> nodes = new ConcurrentSkipListMap<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    public void add(StorageNode node) {
        nodes.put(node.id(), node);
        listeners.forEach(Runnable::run);
    }

    public void remove(int id) {
        nodes.remove(id);
        listeners.forEach(Runnable::run);
    }

    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    public StorageNode node(int id) {
        StorageNode node = nodes.get(id);
        if (node == null) {
            throw ErrorCode.STORAGE_FAILURE.error("Storage node " + id + " is not alive");
        }
        return node;
    }

    /** The nodes by id; possibly none. */
    public List<StorageNode> members() {
        return List.copyOf(nodes.values());
    }

    /** The nodes, with each taking its turn to be first. Fails if there is none. */
    public List<StorageNode> rotated() {
        List<StorageNode> live = new ArrayList<>(nodes.values());
        if (live.isEmpty()) {
            throw ErrorCode.STORAGE_FAILURE.error("No storage node is alive");
        }
        Collections.rotate(live, -Math.floorMod(turn.getAndIncrement(), live.size()));
        return live;
    }

    public StorageNode any() {
        return rotated().get(0);
    }
}
