package dev.varve.optimizer.bind;

import dev.varve.optimizer.MemoryTable;

/** What a query is for, where that changes how it is bound. */
public sealed interface Use {
    /** Its result goes to the client. */
    record Shown() implements Use {}

    /** Its plan goes to the client. That shows what views hide, so their definers' privileges do not count. */
    record Explained() implements Use {}

    /** Its result goes into a table. */
    record Stored() implements Use {}

    /** It filters and sorts the rows of a SHOW statement. */
    record OverRows(MemoryTable rows) implements Use {}

    static Use of(boolean stored) {
        return stored ? new Stored() : new Shown();
    }
}
