package dev.varve.frontend.catalog;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;

/** A frontend that is alone. */
final class NoPeers implements Peers {
    @Override
    public boolean arePossible() {
        return false;
    }

    @Override
    public void heartbeat() {}

    @Override
    public List<Member> members() {
        return List.of();
    }

    @Override
    public int slot() {
        return 0;
    }

    @Override
    public boolean leads() {
        return true;
    }

    @Override
    public long horizon() {
        return Long.MAX_VALUE;
    }

    @Override
    public Predicate<String> sweptWriters() {
        return writer -> true;
    }

    @Override
    public Mail mail() {
        throw new IllegalStateException("a frontend that is alone has no mail");
    }

    @Override
    public void share(List<Adjustment> adjustments) {
        throw new IllegalStateException("a frontend that is alone shares nothing");
    }

    @Override
    public SortedMap<Long, Adjustment> adjustments() {
        return Collections.emptySortedMap();
    }

    @Override
    public Claim claim(Set<TableLocks.Lock> locks) {
        return new Claim() {
            @Override
            public boolean isGranted() {
                return true;
            }

            @Override
            public boolean hasLapsed() {
                return false;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean contest(Set<TableLocks.Lock> locks) {
        return false;
    }
}
