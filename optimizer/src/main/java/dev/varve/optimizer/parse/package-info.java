/**
 * SQL text to statements. One lexer feeds two readers that share a position: the grammar generated from Calcite's
 * template reads the structure of queries, and the classes here read expressions and every other statement.
 */
package dev.varve.optimizer.parse;
