package dev.varve.api.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in ICU's syntax, which is MySQL's, rewritten for Java. The two agree on most of it, but not on where lines
 * end, on the names and operators inside sets, or on unknown escapes.
 */
public final class IcuPattern {
    /** What ends a line, as the inside of a set that the engine can read too. */
    public static final String LINE_ENDS = "\\n-\\r\\x{85}\\x{2028}\\x{2029}";

    private static final int MOST_KEPT = 256;
    private static final int LONGEST_KEPT = 2000;
    private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

    private static final Pattern FLAGS = Pattern.compile("\\(\\?([dimsuwx]*)(?:-([dimsuwx]*))?([:)])");
    private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");
    private static final Pattern REST_OF_LINE = Pattern.compile("#.*");
    private static final Pattern QUOTED = Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|\\z)");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)([\\w =<>]+):]");
    private static final Pattern PROPERTY = Pattern.compile("\\\\([pP])\\{([^}]*)}");
    private static final Pattern LONG_CODE = Pattern.compile("\\\\U(\\p{XDigit}{8})");
    private static final Pattern SET_OPERATOR = Pattern.compile("--|(?<=])[-&](?=\\[)");
    private static final Pattern INTERVAL = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?}");
    private static final Pattern SHARP_S = Pattern.compile("[sS]{2}(?![*+?{])|[ßẞ]");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:[xN]\\{[^}]*}|k<\\w*>|c.|.)");
    private static final String ESCAPED_LETTERS = "aAbBcdDefGhHknNpPrRsStuvVwWxXzZ";

    private final String pattern;
    private final StringBuilder java = new StringBuilder();
    /** The flags of each open group, innermost first. */
    private final Deque<String> flags = new ArrayDeque<>(List.of(""));

    private int at;

    private IcuPattern(String pattern) {
        this.pattern = pattern;
    }

    /** Fails with MySQL's error if the pattern is malformed. */
    public static Pattern compile(String pattern) {
        Pattern compiled = COMPILED.get(pattern);
        if (compiled == null) {
            compiled = new IcuPattern(pattern).compile();
            if (COMPILED.size() >= MOST_KEPT) {
                COMPILED.clear();
            }
            if (pattern.length() <= LONGEST_KEPT) {
                COMPILED.put(pattern, compiled);
            }
        }
        return compiled;
    }

    private Pattern compile() {
        while (at < pattern.length()) {
            item();
        }
        if (flags.size() > 1) {
            throw mismatchedParenthesis();
        }
        try {
            return Pattern.compile(java.toString(), Pattern.UNICODE_CHARACTER_CLASS);
        } catch (PatternSyntaxException malformed) {
            String why = malformed.getDescription();
            if (why.startsWith("Illegal character range")) {
                throw ErrorCode.REGEXP_RANGE.error(
                        "The regular expression contains an [x-y] character range where x comes after y.", malformed);
            } else if (why.startsWith("Unknown character")) {
                throw ErrorCode.REGEXP_ARGUMENT.error("Illegal argument to a regular expression: " + why, malformed);
            }
            throw ErrorCode.REGEXP_SYNTAX.error("Syntax error in regular expression: " + why, malformed);
        }
    }

    private void item() {
        if (take(COMMENT) != null || (has('x') && take(REST_OF_LINE) != null) || characterClass()) {
            return;
        }
        MatchResult options = take(FLAGS);
        if (options != null) {
            options(options);
        } else if (has('i') && take(SHARP_S) != null) {
            java.append("(?:ss|ß|ẞ)");
        } else if (pattern.startsWith("\\Z", at)) {
            at += 2;
            java.append(end(false));
        } else if (pattern.startsWith("\\", at)) {
            escape();
        } else if (pattern.startsWith("{", at)) {
            interval();
        } else {
            symbol(pattern.charAt(at++));
        }
    }

    private void symbol(char symbol) {
        switch (symbol) {
            case '[' -> set();
            case '.' -> java.append(has('s') ? "(?>\\r\\n|(?s:.))" : "[^" + lineEnds() + "]");
            case '$' -> java.append(end(has('m')));
            case '^' -> java.append(has('m') ? "(?:(?-m:^)|(?<=[" + lineEnds() + "])(?!\\z|(?<=\\r)\\n))" : "^");
            case '(' -> {
                flags.push(flags.element());
                java.append(symbol);
            }
            case ')' -> {
                flags.pop();
                if (flags.isEmpty()) {
                    throw mismatchedParenthesis();
                }
                java.append(symbol);
            }
            default -> java.append(symbol);
        }
    }

    /** The end of the text, or the place before a line break: any one, or else only the last. A CR and an LF are one break. */
    private String end(boolean ofAnyLine) {
        return has('d')
                ? "(?=\\z|\\n" + (ofAnyLine ? ")" : "\\z)")
                : "(?=\\z|(?!(?<=\\r)\\n)(?:\\r\\n|[" + LINE_ENDS + "])" + (ofAnyLine ? ")" : "\\z)");
    }

    private String lineEnds() {
        return has('d') ? "\\n" : LINE_ENDS;
    }

    private void options(MatchResult written) {
        String cleared = Objects.requireNonNullElse(written.group(2), "");
        if (written.group(1).contains("w")) {
            throw VarveException.notSupported("the flag w in a regular expression");
        }
        String outer = written.group(3).equals(":") ? flags.element() : flags.pop();
        String inner = (outer + written.group(1)).replaceAll("[ " + cleared + "]", "");
        flags.push(inner.chars().distinct().mapToObj(Character::toString).collect(Collectors.joining()));
        java.append(written.group().replaceAll("[uw]", ""));
    }

    private void interval() {
        MatchResult bounds = take(INTERVAL);
        if (bounds == null) {
            throw ErrorCode.REGEXP_INTERVAL.error("Incorrect description of a {min,max} interval.");
        }
        String most = bounds.group(2);
        if (most != null && !most.isEmpty() && Integer.parseInt(most) < Integer.parseInt(bounds.group(1))) {
            throw ErrorCode.REGEXP_MAX_BELOW_MIN.error("The maximum is less than the minimum in a {min,max} interval.");
        }
        java.append(bounds.group());
    }

    /** A set whose bracket has been taken. Java has no difference of sets, so that is an intersection with a complement. */
    private void set() {
        java.append('[');
        if (pattern.startsWith("^", at)) {
            java.append(pattern.charAt(at++));
        }
        String closing = "";
        for (int first = at; !pattern.startsWith("]", at) || at == first; ) {
            if (at == pattern.length()) {
                throw ErrorCode.REGEXP_BRACKET.error("The regular expression contains an unclosed bracket expression.");
            }
            MatchResult operator = at == first ? null : take(SET_OPERATOR);
            if (operator != null) {
                boolean difference = !operator.group().equals("&");
                java.append(closing).append(difference ? "&&[^" : "&&");
                closing = difference ? "]" : "";
            } else if (!characterClass()) {
                member();
            }
        }
        at++;
        java.append(closing).append(']');
    }

    private void member() {
        if (pattern.startsWith("\\", at)) {
            escape();
            return;
        }
        char symbol = pattern.charAt(at++);
        if (symbol == '[') {
            set();
        } else {
            java.append(symbol == ']' || symbol == '#' || symbol == '^' ? "\\" : "")
                    .append(symbol);
        }
    }

    /** Takes a class that is given by its name, if one comes next. */
    private boolean characterClass() {
        MatchResult named = take(pattern.startsWith("[", at) ? POSIX_CLASS : PROPERTY);
        if (named == null) {
            return false;
        }
        String name = named.group(2).replace(' ', '_');
        boolean negated = named.group(1).equals("^") || named.group(1).equals("P");
        java.append(negated ? "\\P{" : "\\p{")
                .append(name.contains("=") || name.matches("I[sn]\\p{Lu}.*|(?i:ascii)") ? "" : "Is")
                .append(name.equalsIgnoreCase("ascii") ? "ASCII" : name)
                .append('}');
        return true;
    }

    private void escape() {
        MatchResult code = take(LONG_CODE);
        MatchResult quoted = code == null ? take(QUOTED) : null;
        if (code != null || quoted != null) {
            java.append(
                    code != null
                            ? "\\x{" + code.group(1) + "}"
                            : Objects.requireNonNull(quoted).group());
            return;
        }
        MatchResult escape = take(ESCAPE);
        if (escape == null) {
            throw ErrorCode.REGEXP_SYNTAX.error("Syntax error in regular expression: it ends with a backslash");
        }
        char letter = escape.group().charAt(1);
        boolean plain = Character.isLetter(letter) && ESCAPED_LETTERS.indexOf(letter) < 0;
        java.append(escape.group().substring(plain ? 1 : 0));
    }

    private boolean has(char flag) {
        return flags.element().indexOf(flag) >= 0;
    }

    private @Nullable MatchResult take(Pattern token) {
        Matcher match = token.matcher(pattern).region(at, pattern.length()).useTransparentBounds(true);
        if (!match.lookingAt()) {
            return null;
        }
        at = match.end();
        return match;
    }

    private static VarveException mismatchedParenthesis() {
        return ErrorCode.REGEXP_PARENTHESIS.error("Mismatched parenthesis in regular expression.");
    }
}
