package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.SessionStatement.SetItem;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Locale;

/** Reads SET, USE, KILL, FLUSH and the statements that prepare others. */
final class SessionParser {
    private final Tokens in;

    /** GLOBAL or SESSION holds for the items that follow it too. */
    private boolean global;

    SessionParser(Tokens in) {
        this.in = in;
    }

    Statement use() {
        if (in.peek(1).is(".")) {
            useCatalog();
            in.expect(".");
        }
        return new SessionStatement.Use(in.name());
    }

    Statement useCatalog() {
        Tokens.requireOwnCatalog(in.nameOrString());
        return new Statement.Nothing();
    }

    Statement kill() {
        boolean queryOnly = !in.accept("CONNECTION") && in.accept("QUERY");
        return new SessionStatement.Kill(InsertParser.cell(in, false), queryOnly);
    }

    Statement flush() {
        in.acceptAny("LOCAL", "NO_WRITE_TO_BINLOG");
        if (in.acceptAny("TABLES", "TABLE")) {
            if (in.peek().isName()) {
                in.list(in::tableName);
            }
            if (in.accept("WITH", "READ", "LOCK") || in.accept("FOR", "EXPORT")) {
                throw VarveException.notSupported(
                        "FLUSH TABLES " + (in.last().is("LOCK") ? "WITH READ LOCK" : "FOR EXPORT"));
            }
        } else if (!in.accept("PRIVILEGES")) {
            throw VarveException.notSupported("FLUSH " + in.word());
        }
        return new SessionStatement.Flush();
    }

    Statement prepare() {
        String name = statementName();
        in.expect("FROM");
        if (in.peek().type != Lexeme.Type.STRING && in.peek().type != Lexeme.Type.USER_VARIABLE) {
            throw in.unexpected();
        }
        return new SessionStatement.Prepare(name, InsertParser.cell(in, false));
    }

    Statement execute() {
        return new SessionStatement.Execute(
                statementName(),
                in.accept("USING") ? in.list(() -> in.take(Lexeme.Type.USER_VARIABLE).image) : List.of());
    }

    Statement deallocate() {
        in.expect("PREPARE");
        return new SessionStatement.Deallocate(statementName());
    }

    private String statementName() {
        return in.name().toLowerCase(Locale.ROOT);
    }

    Statement set() {
        if (!in.peek(1).is("=") && in.accept("ROLE")) {
            return new RoleParser(in).set();
        } else if (in.accept("DEFAULT", "ROLE")) {
            return new RoleParser(in).setDefault();
        } else if (in.accept("PASSWORD")) {
            return new AccountParser(in).setPassword();
        } else if (in.accept("TRANSACTION")) {
            return new SessionStatement.SetNextTransaction(
                    new SessionStatement.SetVariables(in.list(this::characteristic)));
        }
        if (!in.peek(1).is("=") && in.accept("PROPERTY")) {
            return new AccountParser(in).setProperty();
        } else if (!in.peek(1).is("=") && in.accept("CATALOG")) {
            return useCatalog();
        }
        in.refuseAny("SET", "DEFAULT", "RESOURCE");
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
