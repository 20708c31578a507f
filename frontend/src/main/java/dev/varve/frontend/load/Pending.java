package dev.varve.frontend.load;

import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.optimizer.snapshot.Table;
import java.util.function.Consumer;

/** Work whose files are durable, and that waits for its commit. A statement gives a list of these, and a transaction joins its statements' lists. */
public sealed interface Pending permits WrittenLoad, Removal, Pending.Prepared, Pending.Arrival, Pending.Step {
    /** As the statement saw it. */
    Table table();

    /** The second half of a two-phase load. */
    record Prepared(Table table, Ledger.Prepared load) implements Pending {}

    /** A change that makes stored partitions the table's own, so that its keys must hold for their rows. */
    record Arrival(Table table, Consumer<CatalogEditor> change) implements Pending {}

    /** A change without files that belongs in the same commit as a table's rows, such as the table's creation. */
    record Step(Table table, Consumer<CatalogEditor> change) implements Pending {}
}
