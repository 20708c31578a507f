/** Decides which partitions and rowsets cannot hold a row that a query wants. It runs at every execution. */
package dev.varve.optimizer.prune;
