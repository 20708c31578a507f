package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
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

    /** @param masked whether it has been made safe to show already */
    private record Start(String sql, boolean whole, boolean carriesValues, boolean masked) {
        static Start of(String script, int from, boolean carriesValues) {
            boolean whole = script.length() - from <= LONGEST;
            return new Start(
                    script.substring(from, whole ? script.length() : from + LONGEST)
                            .stripLeading(),
                    whole,
                    carriesValues,
                    false);
        }
    }

    private volatile Start start;

    public StatementText(String sql) {
        this(sql, 0);
    }

    /** Until it has been parsed, nobody knows where it ends. */
    public StatementText(String script, int from) {
        start = Start.of(script, from, true);
    }

    /** From another frontend, which sends only what may be shown. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static StatementText received(String shown) {
        StatementText text = new StatementText("");
        text.start = new Start(shown, true, false, true);
        return text;
    }

    public void parsedAs(Statement statement, String sql) {
        start = Start.of(sql, 0, carriesValues(statement));
    }

    /** A variable's value may be a row's, or a password under a misspelt name. */
    private static boolean carriesValues(Statement statement) {
        return statement instanceof Statement.Hinted hinted
                ? carriesValues(hinted.statement())
                : !(statement instanceof Statement.Select
                        || statement instanceof Statement.Timed
                        || statement instanceof Statement.Counting
                        || statement instanceof Statement.Explain
                        || statement instanceof Statement.Backup
                        || statement instanceof FileStatement
                        || statement instanceof Show
                        || statement instanceof SessionStatement.Kill
                        || statement instanceof SessionStatement.SetConfig
                        || (statement instanceof Ddl && !(statement instanceof AccountStatement)));
    }

    /** Bytes that are not UTF-8 show as question marks. */
    @JsonValue
    public String shown() {
        Start now = start;
        if (now.masked()) {
            return now.sql();
        }
        String safe = Secrets.hidden(now.sql());
        Matcher secret = BEFORE_SECRET.matcher(safe);
        boolean cut = secret.find();
        String text = cut ? safe.substring(0, secret.end()) : safe;
        if (now.carriesValues() || Masks.hasSeveralStatements(now.sql())) {
            text = Masks.statement(text, now.whole());
        }
        return new String((cut ? text + " <hidden>" : text).getBytes(UTF_8), UTF_8);
    }

    /** A syntax error quotes the statement, and others the value at fault. */
    String shown(VarveException error) {
        if (error.code() == ErrorCode.SYNTAX) {
            return "You have an error in your SQL syntax";
        }
        return start.carriesValues() || ROW_ERRORS.contains(error.code())
                ? Masks.message(error.getMessage())
                : error.getMessage();
    }
}
