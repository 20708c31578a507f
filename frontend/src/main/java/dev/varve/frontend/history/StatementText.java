package dev.varve.frontend.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a statement, which may be shown to others. It is judged by its words, not by its parse, so that a
 * password also stays hidden in a statement that is misspelt, or is itself in a string for PREPARE.
 */
public final class StatementText {
    private static final int LONGEST = 4096;
    private static final Pattern BEFORE_SECRET = Pattern.compile(
            "\\bIDENTIFIED\\b|\\b(?:CREATE|ALTER)\\s++USER\\s++(?:IF\\s++(?:NOT\\s++)?EXISTS\\s++)?[\\w'\"`@%.]*+|\\bSET\\s++PASSWORD\\b"
                    + "|(?:PASSWORD|SECRET|_KEY)['\"`]?\\s*+(?:[=(]|(?=['\"]))",
            Pattern.CASE_INSENSITIVE);

    private final String start;
    private final boolean whole;

    public StatementText(String sql) {
        whole = sql.length() <= LONGEST;
        start = whole ? sql : sql.substring(0, LONGEST);
    }

    /** Bytes that are not UTF-8 show as question marks. */
    public String shown() {
        Matcher secret = BEFORE_SECRET.matcher(start);
        return new String(
                (secret.find() ? start.substring(0, secret.end()) + " <hidden>" : start).getBytes(UTF_8), UTF_8);
    }

    /** A syntax error quotes the statement, perhaps from a part that is not shown. */
    String shown(VarveException error) {
        return error.code() == ErrorCode.SYNTAX
                        && (!whole
                                || start.contains("@")
                                || BEFORE_SECRET.matcher(start).find())
                ? "You have an error in your SQL syntax"
                : error.getMessage();
    }
}
