/** What statements ask of all frontends at once. */
@NullMarked
package dev.varve.frontend.statement.peer;

import org.jspecify.annotations.NullMarked;
