package dev.varve.frontend.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Predicate;

/** What a frontend knows of the others that share its catalog. docs/reference/cluster.md says what users see of it. */
public interface Peers {
    /** Fewer frontends than this can share a catalog. */
    int SLOTS = 1000;

    /** A frontend. Its slot is a number below {@link #SLOTS} that no other member has. */
    record Member(String id, int slot, String address, boolean leads, Instant joined) {}

    /** A place in the line for table locks that all frontends share. */
    interface Claim extends AutoCloseable {
        /** Whether no other frontend is ahead with a lock that excludes these. It asks the store. */
        boolean isGranted();

        /** Whether the others gave this frontend up since, and its locks with it. Exact inside a commit. */
        boolean hasLapsed();

        /** Never fails: a claim that cannot be taken back now goes with the next heartbeat. */
        @Override
        void close();
    }

    /** False if no other frontend can ever join. */
    boolean arePossible();

    /** Shows that this frontend lives, and gives up those that do not. Call it every second. */
    void heartbeat();

    /** Every frontend, as of the last heartbeat. */
    List<Member> members();

    int slot();

    /** Whether this frontend holds the lease for retention and compaction. Exact inside a commit. */
    boolean leads();

    /** No other frontend reads a state older than this commit, or ever will. */
    long horizon();

    /**
     * Of the writers that began before this call, tells those whose files this frontend should sweep: its own, and for
     * the leader those of frontends that are gone, which can commit nothing more.
     */
    Predicate<String> sweptWriters();

    /** Only if peers are possible. */
    Mail mail();

    /** Stores some adjustments, each in place of the earlier one of its kind and name. Only if peers are possible. */
    void share(List<Adjustment> adjustments);

    /** Those that hold, by a number that grows with each. It asks the store. */
    SortedMap<Long, Adjustment> adjustments();

    Claim claim(Set<TableLocks.Lock> locks);

    /** Whether another frontend has claimed a lock that excludes one of these. Only for use inside a commit. */
    boolean contest(Set<TableLocks.Lock> locks);
}
