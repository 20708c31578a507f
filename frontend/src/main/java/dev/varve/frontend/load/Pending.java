package dev.varve.frontend.load;

import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.optimizer.snapshot.Table;
import java.util.function.Consumer;

/** Work whose files are durable, and that waits for its commit. A statement gives a list of these, and a transaction joins its statements' lists. */
public sealed interface Pending permits WrittenLoad, Removal, Pending.NewTable {
    /** As the statement saw it. */
    Table table();

    /** The table of a CREATE TABLE ... AS, which comes to be in the same commit as its rows. */
    record NewTable(Table table, Consumer<CatalogEditor> create) implements Pending {}
}
