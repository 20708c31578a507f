package dev.varve.frontend.cluster;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import dev.varve.api.ErrorCode;
import java.util.List;
import dev.varve.api.StorageNode;

/** The storage nodes that this frontend can give work to. They share one store, so any of them can read any file. */
public final class Cluster {
    private final ConcurrentNavigableMap<Integer, StorageNode> nodes = new ConcurrentSkipListMap<>();
    private final AtomicInteger turn = new AtomicInteger();

    public void add(StorageNode node) { nodes.put(node.id(), node); }

    public void remove(int id) { nodes.remove(id); }

    public StorageNode node(int id) {
        StorageNode node = nodes.get(id);
        if (node == null) {
            throw ErrorCode.STORAGE_FAILURE.error("Storage node " + id + " is not alive");
        }
        return node;
    }

    /** The live nodes by id; never none. */
    public List<StorageNode> live() {
        List<StorageNode> live = List.copyOf(nodes.values());
        if (live.isEmpty()) {
            throw ErrorCode.STORAGE_FAILURE.error("No storage node is alive");
        }
        return live;
    }

    /** A live node, each in turn. */
    public StorageNode any() {
        List<StorageNode> live = live();
        return live.get(Math.floorMod(turn.getAndIncrement(), live.size()));
    }
}
