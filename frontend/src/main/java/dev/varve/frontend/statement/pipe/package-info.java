/** The statements of pipes. */
package dev.varve.frontend.statement.pipe;
