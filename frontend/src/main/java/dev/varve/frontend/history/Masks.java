package dev.varve.frontend.history;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the values out of text that others will see. It needs no parse, and where it cannot tell, it hides more. */
final class Masks {
    private static final String STRING = "'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"";
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>/\\*(?!!).*?\\*/|(?:--\\s|#)[^\\n]*+)|(?<literal>" + STRING
                    + "|\\d[\\w.]*+(?:(?<=[eE])[+-]\\d++)?)|(?<name>`[^`]*+`|[\\p{L}_$][\\p{L}\\w$]*+)"
                    + "|(?<stray>['\"\\u2018\\u2019\\u201C\\u201D])|(?<more>;(?=\\s*+\\S))",
            Pattern.DOTALL);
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
        for (Matcher token = TOKEN.matcher(sql); token.find(); end = token.end()) {
            masked.append(sql, end, token.start());
            boolean quotes =
                    token.group("name") == null && QUOTE.matcher(token.group()).find();
            firstQuote = quotes && firstQuote < 0 ? masked.length() : firstQuote;
            if (token.group("stray") != null) {
                return masked.substring(0, whole ? firstQuote : masked.length()) + "?";
            }
            masked.append(token.group("literal") != null ? "?" : quotes ? "/* ? */" : token.group());
        }
        return masked.append(sql, end, sql.length()).toString();
    }

    static boolean hasSeveralStatements(String sql) {
        Matcher token = TOKEN.matcher(sql);
        while (token.find()) {
            if (token.group("more") != null) {
                return true;
            }
        }
        return false;
    }

    /** An error's message up to the first value, and then the column or key that it names. A value may hold quotes of its own. */
    static String message(String message) {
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
