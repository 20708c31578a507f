/** Results that a node keeps, so as to compute them once. */
@NullMarked
package dev.varve.node.cache;

import org.jspecify.annotations.NullMarked;
