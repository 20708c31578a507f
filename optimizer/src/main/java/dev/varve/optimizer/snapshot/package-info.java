/** The catalog as immutable values that share structure. A change builds a successor and costs what it changes. */
package dev.varve.optimizer.snapshot;
