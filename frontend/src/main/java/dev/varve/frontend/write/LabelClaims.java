package dev.varve.frontend.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.TableLocks;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Tells all frontends which of them has an open transaction, whose rows only that one holds.
 *
 * <p>A label is claimed as two table locks with negative ids, which no table has. One is the same everywhere, so only one frontend
 * gets it. The other has the frontend's slot in it, so that the rest can tell whose it is. Both go if the frontend is lost.
 */
record LabelClaims(Catalog catalog) {
    private static final int EVERY_SLOT = -1;

    /** Empty if another frontend has the label. */
    Optional<Peers.Claim> take(Label label) {
        Peers peers = catalog.peers();
        Peers.Claim claim = peers.claim(Set.of(lock(label, EVERY_SLOT), lock(label, peers.slot())));
        boolean granted = false;
        try {
            granted = claim.isGranted();
            return granted ? Optional.of(claim) : Optional.empty();
        } finally {
            if (!granted) {
                claim.close();
            }
        }
    }

    /** The other frontend that has a label, if one does. */
    Optional<Peers.Member> holder(Label label) {
        Peers peers = catalog.peers();
        return peers.members().size() < 2
                ? Optional.empty()
                : catalog.commit(editor -> peers.members().stream()
                        .filter(member -> peers.contest(Set.of(lock(label, member.slot()))))
                        .findFirst());
    }

    private static TableLocks.Lock lock(Label label, int slot) {
        long hash = UUID.nameUUIDFromBytes((slot + " " + label.databaseId() + " " + label.name()).getBytes(UTF_8))
                .getLeastSignificantBits();
        return new TableLocks.Lock(hash | Long.MIN_VALUE, TableLocks.Mode.TURN);
    }
}
