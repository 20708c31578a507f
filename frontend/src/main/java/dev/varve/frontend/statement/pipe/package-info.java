/** The statements and system tables of pipes. */
package dev.varve.frontend.statement.pipe;
