/** Splits a plan into parts, which several nodes run on shares of a table, and a merge that reads their rows. */
package dev.varve.optimizer.split;
