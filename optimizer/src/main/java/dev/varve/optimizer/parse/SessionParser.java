package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.SessionStatement.SetItem;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Locale;

/** Reads SET, USE, KILL and the statements that control transactions. */
final class SessionParser {
    private final Tokens in;

    /** GLOBAL or SESSION holds for the items that follow it too. */
    private boolean global;

    SessionParser(Tokens in) {
        this.in = in;
    }

    Statement control(Lexeme first) {
        return switch (first.keyword) {
            case "USE" -> new SessionStatement.Use(in.name());
            case "BEGIN" -> afterWork(new SessionStatement.Begin(false, false));
            case "START" -> start();
            case "COMMIT" -> afterWork(new SessionStatement.Commit());
            case "ROLLBACK" -> rollback();
            case "SAVEPOINT" -> new SessionStatement.Savepoint(in.name());
            case "RELEASE" -> {
                in.expect("SAVEPOINT");
                yield new SessionStatement.ReleaseSavepoint(in.name());
            }
            case "KILL" -> {
                boolean queryOnly = !in.accept("CONNECTION") && in.accept("QUERY");
                yield new SessionStatement.Kill(in.unsignedLong(), queryOnly);
            }
            case "UNLOCK" -> {
                // LOCK TABLES is refused, so there is never a lock to release.
                in.expect(in.at("TABLE") ? "TABLE" : "TABLES");
                yield new Statement.Nothing();
            }
            default -> throw in.errorAt(first);
        };
    }

    private Statement afterWork(Statement statement) {
        in.accept("WORK");
        in.accept("AND", "NO", "CHAIN");
        in.accept("NO", "RELEASE");
        if (in.accept("AND", "CHAIN") || in.accept("RELEASE")) {
            throw VarveException.notSupported(in.last().keyword + " after COMMIT or ROLLBACK");
        }
        return statement;
    }

    private Statement rollback() {
        Statement whole = afterWork(new SessionStatement.Rollback());
        if (!in.accept("TO")) {
            return whole;
        }
        in.accept("SAVEPOINT");
        return new SessionStatement.RollbackTo(in.name());
    }

    private Statement start() {
        in.refuseAny("START", "REPLICA", "SLAVE", "GROUP_REPLICATION");
        in.expect("TRANSACTION");
        boolean snapshot = false;
        boolean readOnly = false;
        for (boolean more = !in.atStatementEnd(); more; more = in.accept(",")) {
            if (in.accept("WITH", "CONSISTENT", "SNAPSHOT")) {
                snapshot = true;
            } else {
                readOnly = readOnly();
            }
        }
        return new SessionStatement.Begin(snapshot, readOnly);
    }

    private boolean readOnly() {
        in.expect("READ");
        boolean only = in.accept("ONLY");
        if (!only) {
            in.expect("WRITE");
        }
        return only;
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
                    "transaction_read_only", global, new Expression.Literal(Value.of(readOnly() ? 1 : 0)));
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
