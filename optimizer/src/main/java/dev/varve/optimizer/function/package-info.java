/** MySQL's functions and operators. Each is declared once, with its names, its typing and its rendering. */
package dev.varve.optimizer.function;
