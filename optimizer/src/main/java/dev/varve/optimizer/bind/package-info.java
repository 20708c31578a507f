/** Parsed queries to Calcite's operators: names are resolved, and MySQL's types and conversions made explicit. */
package dev.varve.optimizer.bind;
