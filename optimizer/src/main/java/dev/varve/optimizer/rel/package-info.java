/** The relational operators that Calcite has none for. All others in a plan are Calcite's logical ones. */
package dev.varve.optimizer.rel;
