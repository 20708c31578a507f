/** Parsed statements, as plain records. Nothing here is checked against the catalog, and nothing exposes Calcite. */
package dev.varve.optimizer.statement;
