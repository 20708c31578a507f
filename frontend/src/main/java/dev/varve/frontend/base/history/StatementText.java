package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a statement, as it may be shown to others. Its literals are masked unless it is known to be one statement that
 * carries no rows: text that has not parsed may be a mistyped password. It also ends at any word that a password could follow.
 */
public final class StatementText {
    private static final int LONGEST = 4096;
    private static final Pattern BEFORE_SECRET = Pattern.compile(
            "\\bIDENTIFIED\\b|\\b(?:CREATE|ALTER)\\s++USER\\s++(?:IF\\s++(?:NOT\\s++)?EXISTS\\s++)?[\\w'\"`@%.]*+|\\bSET\\s++PASSWORD\\b"
                    + "|(?:PASSWORD|SECRET|_KEY)['\"`]?\\s*+(?:[=(]|(?=['\"]))",
            Pattern.CASE_INSENSITIVE);

    /** They quote a stored row, also when a statement such as ALTER TABLE meets it. */
    private static final Set<ErrorCode> ROW_ERRORS = Set.of(
            ErrorCode.DUPLICATE_KEY,
            ErrorCode.BAD_VALUE,
            ErrorCode.BAD_TEMPORAL_VALUE,
            ErrorCode.INVALID_JSON,
            ErrorCode.INVALID_USE_OF_NULL,
            ErrorCode.DATA_TOO_LONG,
            ErrorCode.DATA_TRUNCATED,
            ErrorCode.OUT_OF_RANGE);

    private final String start;
    private final boolean whole;
    private volatile boolean carriesValues = true;

    public StatementText(String sql) {
        whole = sql.length() <= LONGEST;
        start = whole ? sql : sql.substring(0, LONGEST);
    }

    /** A variable's value may be a row's, or a password under a misspelt name. */
    public void parsedAs(Statement statement) {
        carriesValues = !(statement instanceof Statement.Select
                || statement instanceof Statement.Timed
                || statement instanceof Statement.Counting
                || statement instanceof Statement.Explain
                || statement instanceof Statement.Backup
                || statement instanceof FileStatement
                || statement instanceof Show
                || statement instanceof SessionStatement.Kill
                || statement instanceof SessionStatement.SetConfig
                || (statement instanceof Ddl && !(statement instanceof AccountStatement)));
        if (statement instanceof Statement.Hinted hinted) {
            parsedAs(hinted.statement());
        }
    }

    /** Bytes that are not UTF-8 show as question marks. */
    public String shown() {
        String safe = Secrets.hidden(start);
        Matcher secret = BEFORE_SECRET.matcher(safe);
        boolean cut = secret.find();
        String text = cut ? safe.substring(0, secret.end()) : safe;
        if (carriesValues || Masks.hasSeveralStatements(start)) {
            text = Masks.statement(text, whole);
        }
        return new String((cut ? text + " <hidden>" : text).getBytes(UTF_8), UTF_8);
    }

    /** A syntax error quotes the statement, and others the value at fault. */
    String shown(VarveException error) {
        if (error.code() == ErrorCode.SYNTAX) {
            return "You have an error in your SQL syntax";
        }
        return carriesValues || ROW_ERRORS.contains(error.code())
                ? Masks.message(error.getMessage())
                : error.getMessage();
    }
}
