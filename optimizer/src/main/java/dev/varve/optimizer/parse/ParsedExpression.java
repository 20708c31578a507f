package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.statement.Expression;

/** An expression that is more than a literal. {@code stored} says that its value goes into a table. */
public record ParsedExpression(Syntax syntax, boolean stored) implements Expression.Computed {
    public static Syntax syntaxOf(Expression expression) {
        if (expression instanceof Expression.Default) {
            throw ErrorCode.SYNTAX.error("You have an error in your SQL syntax near 'DEFAULT'");
        }
        return expression instanceof Expression.Literal literal
                ? Syntax.Literal.of(literal.value())
                : ((ParsedExpression) expression).syntax();
    }
}
