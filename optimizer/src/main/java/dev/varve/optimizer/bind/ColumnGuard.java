package dev.varve.optimizer.bind;

/** Checks the privilege on a column of one table or view, by the column's name. */
interface ColumnGuard {
    ColumnGuard NONE = column -> {};

    void check(String column);
}
