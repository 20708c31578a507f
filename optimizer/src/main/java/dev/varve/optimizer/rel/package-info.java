/** The leaves of a plan. Everything above them is one of Calcite's logical operators. */
package dev.varve.optimizer.rel;
