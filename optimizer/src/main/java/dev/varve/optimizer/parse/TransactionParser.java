package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;

/** Reads the statements that control transactions. */
final class TransactionParser {
    private final Tokens in;

    TransactionParser(Tokens in) {
        this.in = in;
    }

    Statement control(Lexeme first) {
        return switch (first.keyword) {
            case "BEGIN" -> afterWork(new TransactionStatement.Begin(false, false));
            case "START" -> start();
            case "COMMIT" -> afterWork(new TransactionStatement.Commit());
            case "ROLLBACK" -> rollback();
            case "SAVEPOINT" -> new TransactionStatement.Savepoint(in.name());
            case "RELEASE" -> {
                in.expect("SAVEPOINT");
                yield new TransactionStatement.ReleaseSavepoint(in.name());
            }
            case "LOCK" -> throw VarveException.notSupported("LOCK");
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
        Statement whole = afterWork(new TransactionStatement.Rollback());
        if (!in.accept("TO")) {
            return whole;
        }
        in.accept("SAVEPOINT");
        return new TransactionStatement.RollbackTo(in.name());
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
        return new TransactionStatement.Begin(snapshot, readOnly);
    }

    boolean readOnly() {
        in.expect("READ");
        boolean only = in.accept("ONLY");
        if (!only) {
            in.expect("WRITE");
        }
        return only;
    }
}
