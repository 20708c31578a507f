package dev.varve.optimizer.rel;

import dev.varve.optimizer.rex.Rex;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * Divides a table's units between two scans: one of the store that has pieces for some, and one of the table for the rest. Each execution does so
 * on its own snapshot, so together they give what the table alone would.
 *
 * @param gate over the table's columns. Only a unit whose statistics prove it for every row is read from the store
 */
public record Coverage(Side side, Derivation derivation, RexNode gate) {
    public enum Side {
        STORED,
        /** With the pieces of expired units too. */
        STORED_AND_KEPT,
        REST
    }

    public Coverage(Side side, Derivation derivation) {
        this(side, derivation, Rex.and(List.of()));
    }

    public Coverage on(Side other) {
        return new Coverage(other, derivation, gate);
    }
}
