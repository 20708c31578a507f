package dev.varve.optimizer.parse;

import dev.varve.api.type.Value;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.SessionStatement.SetItem;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Locale;

/** Reads SET, USE and KILL. */
final class SessionParser {
    private final Tokens in;

    /** GLOBAL or SESSION holds for the items that follow it too. */
    private boolean global;

    SessionParser(Tokens in) {
        this.in = in;
    }

    Statement use() {
        return new SessionStatement.Use(in.name());
    }

    Statement kill() {
        boolean queryOnly = !in.accept("CONNECTION") && in.accept("QUERY");
        return new SessionStatement.Kill(in.unsignedLong(), queryOnly);
    }

    Statement set() {
        in.refuseAny("SET", "PASSWORD", "ROLE", "DEFAULT", "RESOURCE", "PROPERTY");
        scope();
        return new SessionStatement.SetVariables(in.list(in.accept("TRANSACTION") ? this::characteristic : this::item));
    }

    private void scope() {
        in.refuseAny("SET", "PERSIST", "PERSIST_ONLY");
        if (in.acceptAny("GLOBAL", "SESSION", "LOCAL")) {
            global = in.last().is("GLOBAL");
        }
    }

    private SetItem characteristic() {
        if (!in.accept("ISOLATION", "LEVEL")) {
            return new SessionStatement.SystemVariable(
                    "transaction_read_only",
                    global,
                    new Expression.Literal(Value.of(new TransactionParser(in).readOnly() ? 1 : 0)));
        }
        for (String level : List.of("READ-COMMITTED", "READ-UNCOMMITTED", "REPEATABLE-READ", "SERIALIZABLE")) {
            if (in.accept(level.split("-", -1))) {
                return new SessionStatement.SystemVariable(
                        "transaction_isolation", global, new Expression.Literal(Value.of(level)));
            }
        }
        throw in.unexpected();
    }

    private SetItem item() {
        if (in.accept("NAMES") || in.accept("CHARACTER", "SET") || in.accept("CHARSET")) {
            return new SessionStatement.Names(in.charset(), in.accept("COLLATE") ? in.charset() : null);
        } else if (in.peek().type == Lexeme.Type.USER_VARIABLE) {
            String name = in.next().image;
            assignment();
            if (in.at("DEFAULT")) {
                throw in.unexpected();
            }
            return new SessionStatement.UserVariable(name, InsertParser.cell(in, false));
        }
        scope();
        Syntax.SystemVariable variable = in.peek().type == Lexeme.Type.SYSTEM_VARIABLE
                ? ExpressionParser.systemVariable(in.next())
                : new Syntax.SystemVariable(in.name().toLowerCase(Locale.ROOT), global);
        assignment();
        boolean word = (in.peek().isName() || in.at("ON") || in.at("BINARY") || in.at("ALL") || in.at("SYSTEM"))
                && InsertParser.endsCell(in.peek(1));
        Expression value = word ? new Expression.Literal(Value.of(in.next().image)) : InsertParser.cell(in, false);
        return new SessionStatement.SystemVariable(variable.name(), variable.global(), value);
    }

    private void assignment() {
        in.expect(in.at(":=") ? ":=" : "=");
    }
}
