/**
 * MySQL's types and expressions as Calcite's row expressions.
 *
 * <p>An expression is a <em>value</em>, with a MySQL type, or a <em>predicate</em>, with Calcite's BOOLEAN. Logic and
 * comparisons use Calcite's own operators, so its rules can move them; every conversion is explicit by then. All other
 * operators are opaque to Calcite and carry their own rendering.
 */
package dev.varve.optimizer.rex;
