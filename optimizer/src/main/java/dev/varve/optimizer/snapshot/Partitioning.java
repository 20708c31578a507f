package dev.varve.optimizer.snapshot;

/** How a table is partitioned. The columns are the schema's partition columns. */
public sealed interface Partitioning {
    /** Whose syntax declared automatic partitions. It decides their names. */
    enum Spelling {
        DORIS,
        STARROCKS
    }

    record None() implements Partitioning {}

    record ManualRange() implements Partitioning {}

    record ManualList() implements Partitioning {}

    /** Ranges of {@code count} units; {@code sliced} is the time_slice spelling. */
    record AutoRange(Spelling spelling, CalendarUnit unit, int count, boolean sliced) implements Partitioning {}

    record AutoList(Spelling spelling) implements Partitioning {}

    default boolean isRange() {
        return this instanceof ManualRange || this instanceof AutoRange;
    }

    default boolean isAutomatic() {
        return this instanceof AutoRange || this instanceof AutoList;
    }
}
