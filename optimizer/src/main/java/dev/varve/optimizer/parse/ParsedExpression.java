package dev.varve.optimizer.parse;

import dev.varve.optimizer.statement.Expression;

/** An expression that is more than a literal. */
public record ParsedExpression(Syntax syntax) implements Expression.Computed {}
