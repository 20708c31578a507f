package dev.varve.optimizer;

import dev.varve.optimizer.snapshot.Table;

/**
 * The rows of some outside files, as a table that lasts for one statement.
 *
 * @param starred how many of its first columns a star stands for
 */
public record FileTable(Table table, int starred) {}
