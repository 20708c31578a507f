package dev.varve.frontend.base.history;

import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the values out of text that others will see. It needs no parse, and where it cannot tell, it hides more. */
public final class Masks {
    /** Any other word begins with a digit or holds a sign, and may be a mistyped value. */
    private static final Pattern NAME = Pattern.compile("@{0,2}+(?:[\\p{L}_$][\\p{L}\\w$.]*+|`.*)", Pattern.DOTALL);

    private static final Pattern QUOTE = Pattern.compile("['\"\\u2018\\u2019\\u201C\\u201D]");

    /** A quoted name is passed over. Anything else in quotes may be a value, and so may what follows these words. */
    private static final Pattern NAME_OR_VALUE = Pattern.compile(
            "(?:\\b(?:column|table|field|database|partition|variable|constraint|user|for key|in) |@)'[^']*+'(?!\\w)"
                    + "|(?<value>(?<!\\w)['\"]|(?<=for value |for values |partition set: |out of range: |at row \\d{1,18} \\()"
                    + "(?!line \\d)|(?<=JSON record at line \\d{1,18}: )(?=Un))",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern PLACE = Pattern.compile(" for (?:column|key) '[^']*+'(?: at row \\d++)?");

    private Masks() {}

    /**
     * A statement with {@code ?} for each literal. Where a quote is left over, strings cannot be told from what lies between them,
     * so it ends at its first quote.
     *
     * @param whole false if the text was cut, perhaps inside a string
     */
    static String statement(String sql, boolean whole) {
        StringBuilder masked = new StringBuilder();
        int firstQuote = -1;
        int end = 0;
        Tokenizer in = new Tokenizer(sql);
        for (TokenKind kind = in.next(); kind != TokenKind.END; kind = in.next()) {
            masked.append(sql, end, in.start());
            end = in.end();
            String token = in.text();
            boolean quotes =
                    kind != TokenKind.QUOTED_NAME && QUOTE.matcher(token).find();
            firstQuote = (quotes || kind == TokenKind.UNCLOSED) && firstQuote < 0 ? masked.length() : firstQuote;
            // A typographic quote opens no string, and so ends up in a word.
            if (kind == TokenKind.UNCLOSED
                    || (kind != TokenKind.COMMENT && quotes && !token.endsWith("'") && !token.endsWith("\""))) {
                return masked.substring(0, whole ? firstQuote : masked.length()) + "?";
            }
            masked.append(
                    switch (kind) {
                        case SYMBOL, QUOTED_NAME, CODE_START, CODE_END -> token;
                        case COMMENT -> quotes || token.startsWith("/*!") ? "/* ? */" : token;
                        case WORD, NAME_PART -> NAME.matcher(token).matches() ? token : "?";
                        case USER_VARIABLE, SYSTEM_VARIABLE ->
                            NAME.matcher(token).matches() ? token : "@?";
                        case MALFORMED -> token.length() == 1 ? token : "?";
                        case STRING, INTEGER, DECIMAL, REAL, HEX, BITS, UNCLOSED, END -> "?";
                    });
        }
        return masked.append(sql, end, sql.length()).toString();
    }

    static boolean hasSeveralStatements(String sql) {
        Tokenizer in = new Tokenizer(sql);
        for (TokenKind kind = in.next(); kind != TokenKind.END; kind = in.next()) {
            if (kind == TokenKind.SYMBOL && in.text().equals(";")) {
                return in.next() != TokenKind.END;
            }
        }
        return false;
    }

    /** An error's message up to the first value, and then the column or key that it names. A value may hold quotes of its own. */
    public static String message(String message) {
        for (Matcher found = NAME_OR_VALUE.matcher(message); found.find(); ) {
            if (found.group("value") != null) {
                return message.substring(0, found.start()) + "?"
                        + PLACE.matcher(message.substring(found.start()))
                                .results()
                                .map(MatchResult::group)
                                .findFirst()
                                .orElse("");
            }
        }
        return message;
    }
}
