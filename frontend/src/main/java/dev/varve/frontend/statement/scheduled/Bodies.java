package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.StatementParser;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads and checks the statements that are scheduled. As in MySQL, their tables and privileges matter only when they run. */
record Bodies(StatementParser parser) {
    /** The catalog writes them again with each run. */
    private static final int LONGEST = 1 << 16;

    private static final List<String> NOT_BUILT = List.of(
            "BEGIN",
            "DECLARE",
            "IF",
            "CASE",
            "WHILE",
            "LOOP",
            "REPEAT",
            "LEAVE",
            "ITERATE",
            "OPEN",
            "FETCH",
            "CLOSE",
            "SIGNAL",
            "RESIGNAL",
            "GET",
            "RETURN",
            "CACHE");
    private static final Pattern LABEL = Pattern.compile("(?:\\w++|`[^`]*+`)\\s*+:");

    /** One statement, or a list of them between BEGIN and END. */
    static List<String> read(Command.Words in) {
        if (!in.accept("BEGIN")) {
            return List.of(plain(in));
        }
        List<String> statements = new ArrayList<>();
        while (!in.accept("END")) {
            statements.add(plain(in));
            in.expect(";");
        }
        return statements;
    }

    private static String plain(Command.Words in) {
        NOT_BUILT.stream().filter(in::at).findFirst().ifPresent(word -> {
            throw VarveException.notSupported(word + " in scheduled SQL");
        });
        String text = in.restText();
        if (LABEL.matcher(text).lookingAt()) {
            throw VarveException.notSupported("labels in scheduled SQL");
        }
        return text;
    }

    ScheduledSql.Body of(List<String> statements, Request request) {
        if (statements.stream().mapToLong(String::length).sum() > LONGEST) {
            throw ErrorCode.INVALID.error("Scheduled SQL can have " + LONGEST + " characters");
        }
        statements.forEach(this::check);
        return new ScheduledSql.Body(
                List.copyOf(statements),
                request.variables().text("sql_mode"),
                request.variables().text("collation_connection"));
    }

    Statement parse(String text) {
        return parser.parse(text, false).next();
    }

    private void check(String text) {
        Statement statement = parse(text);
        if (statement instanceof CreateJob
                || statement instanceof SubmitTask
                || (statement instanceof DefineEvent event && event.body() != null)) {
            throw ErrorCode.EVENT_IN_EVENT.error("Recursion of EVENT DDL statements is forbidden when body is present");
        }
        String word = statement instanceof SessionStatement.Use
                ? "USE"
                : statement instanceof TransactionStatement.LockTables
                        ? "LOCK"
                        : statement instanceof TransactionStatement.UnlockTables
                                ? "UNLOCK"
                                : statement instanceof LoadData ? "LOAD DATA" : null;
        if (word != null) {
            throw ErrorCode.NOT_IN_STORED_PROGRAM.error(word + " is not allowed in stored procedures");
        }
        // Listings hide only the secrets of the calls that name files.
        if (statement instanceof AccountStatement.CreateUser
                || (statement instanceof AccountStatement.AlterUser alter
                        && alter.accounts().stream().anyMatch(account -> account.password() != null))
                || (statement instanceof Command && !Secrets.hidden(text).equals(Secrets.hiddenInFileCalls(text)))) {
            throw VarveException.notSupported("passwords in scheduled SQL, other than the keys of FILES() and S3()");
        }
    }
}
