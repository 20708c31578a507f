package dev.varve.optimizer.parse;

import dev.varve.optimizer.parse.generated.QueryGrammarConstants;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Splits text into MySQL's tokens, in one pass. It never fails: what it cannot read becomes a MALFORMED token. */
final class Lexer {
    /** A comment such as <code>/*!50700 ...</code> is code when its number is at most this. */
    private static final int MYSQL_VERSION = 80499;

    private static final List<String> SYMBOLS = List.of(
            ",", "(", ")", "<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "->", "=", "<", ">", "+",
            "-", "*", "/", "%", "^", "&", "|", "~", "!", ".", ";", "[", "]", "{", "}", "?");

    private static final int[] SYMBOL_KINDS = SYMBOLS.stream()
            .mapToInt(symbol -> symbol.equals("?")
                    ? QueryGrammarConstants.MYSQL_TOKEN
                    : Keywords.grammarKind(symbol, QueryGrammarConstants.MYSQL_TOKEN))
            .toArray();

    private final String text;
    private final boolean hasRawBytes;
    private int position;
    private boolean inCodeComment;
    private boolean sawComment;

    /** Where the last name ended, and the last dot after a name: a word that starts at that dot is never a keyword. */
    private int nameEnd = -1;

    private int qualifierEnd = -1;

    Lexer(String text) {
        this.text = text;
        hasRawBytes = RawBytes.occurIn(text);
    }

    boolean sawComment() {
        return sawComment;
    }

    /** Bytes that are not UTF-8 make a string binary, and any other token malformed. */
    Lexeme next() {
        Lexeme token = read();
        if (!hasRawBytes || !RawBytes.occurIn(token.image)) {
            return token;
        }
        return token.type == Lexeme.Type.STRING
                ? token(Lexeme.Type.HEX, RawBytes.hex(token.image), token.start)
                : malformed(token.start);
    }

    private Lexeme read() {
        if (!skipBlanks()) {
            return malformed(position);
        }
        int start = position;
        if (start == text.length()) {
            return inCodeComment
                    ? malformed(start)
                    : new Lexeme(Lexeme.Type.END, QueryGrammarConstants.EOF, "", "", start, start);
        }
        char first = text.charAt(start);
        if (first == '\'' || first == '"') {
            return quoted(Lexeme.Type.STRING, start);
        } else if (first == '`') {
            return quoted(Lexeme.Type.QUOTED_NAME, start);
        } else if (start != qualifierEnd
                && (isDigit(first) || (first == '.' && start != nameEnd && isDigit(at(start + 1))))) {
            return number(start);
        } else if (isNamePart(first)) {
            return word(start);
        }
        return first == '@' ? variable(start) : symbol(start);
    }

    /** False at a comment that never closes. */
    private boolean skipBlanks() {
        while (position < text.length()) {
            char c = text.charAt(position);
            if (c == ' ' || (c >= '\t' && c <= '\r')) {
                position++;
            } else if (c == '#' || (c == '-' && at(position + 1) == '-' && at(position + 2) <= ' ')) {
                int end = text.indexOf('\n', position);
                position = end < 0 ? text.length() : end;
                sawComment = true;
            } else if (c == '/' && at(position + 1) == '*') {
                if (!skipComment()) {
                    return false;
                }
            } else if (inCodeComment && c == '*' && at(position + 1) == '/') {
                inCodeComment = false;
                position += 2;
            } else {
                break;
            }
        }
        return true;
    }

    private boolean skipComment() {
        sawComment = true;
        if (at(position + 2) == '!') {
            int code = position + 3;
            int digits = Math.min(skipDigits(code) - code, 6);
            if (digits < 5 || Integer.parseInt(text, code, code + digits, 10) <= MYSQL_VERSION) {
                position = digits < 5 ? code : code + digits;
                inCodeComment = true;
                return true;
            }
        }
        int end = text.indexOf("*/", position + 2);
        if (end >= 0) {
            position = end + 2;
        }
        return end >= 0;
    }

    private Lexeme quoted(Lexeme.Type type, int start) {
        String value = unquote();
        if (value == null) {
            return malformed(start);
        } else if (type == Lexeme.Type.QUOTED_NAME) {
            nameEnd = position;
            return new Lexeme(type, QueryGrammarConstants.IDENTIFIER, value, "", start, position);
        }
        return token(type, value, start);
    }

    /** Reads from an opening quote to its closing one, or answers null if there is none. */
    private @Nullable String unquote() {
        char quote = text.charAt(position);
        StringBuilder unescaped = null;
        int plain = position + 1;
        for (int i = plain; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == quote && at(i + 1) != quote) {
                position = i + 1;
                return unescaped == null
                        ? text.substring(plain, i)
                        : unescaped.append(text, plain, i).toString();
            } else if (c == quote || (c == '\\' && quote != '`')) {
                unescaped = unescaped == null ? new StringBuilder() : unescaped;
                unescaped.append(text, plain, i);
                i++;
                plain = i + 1;
                appendEscaped(unescaped, at(i));
            }
        }
        return null;
    }

    private static void appendEscaped(StringBuilder value, char escaped) {
        int control = "0bnrtZ".indexOf(escaped);
        if (escaped == '%' || escaped == '_') {
            value.append('\\');
        }
        value.append(control < 0 ? escaped : "\0\b\n\r\t\u001a".charAt(control));
    }

    private Lexeme number(int start) {
        int end = skipDigits(start);
        Lexeme.Type type = Lexeme.Type.INTEGER;
        if (at(end) == '.') {
            type = Lexeme.Type.DECIMAL;
            end = skipDigits(end + 1);
        }
        if (at(end) == 'e' || at(end) == 'E') {
            int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
            if (isDigit(at(exponent))) {
                type = Lexeme.Type.REAL;
                end = skipDigits(exponent);
            }
        }
        if (type == Lexeme.Type.INTEGER && isNamePart(at(end))) {
            return word(start);
        }
        position = end;
        int kind = type == Lexeme.Type.INTEGER
                ? QueryGrammarConstants.UNSIGNED_INTEGER_LITERAL
                : QueryGrammarConstants.MYSQL_TOKEN;
        return new Lexeme(type, kind, text.substring(start, end), "", start, end);
    }

    private Lexeme word(int start) {
        while (isNamePart(at(position))) {
            position++;
        }
        String word = text.substring(start, position);
        String upper = word.toUpperCase(Locale.ROOT);
        if (at(position) == '\'' && (upper.equals("X") || upper.equals("B") || upper.equals("N"))) {
            return prefixedString(upper, start);
        } else if (word.length() > 2 && word.startsWith("0x") && areDigits(word.substring(2), 16)) {
            return token(Lexeme.Type.HEX, word.substring(2), start);
        } else if (word.length() > 2 && word.startsWith("0b") && areDigits(word.substring(2), 2)) {
            return token(Lexeme.Type.BITS, word.substring(2), start);
        } else if (word.startsWith("$") && word.indexOf('$', 1) > 0) {
            return malformed(start);
        } else if (start == qualifierEnd || (at(position) == '.' && isNamePart(at(position + 1)))) {
            nameEnd = position;
            return new Lexeme(Lexeme.Type.QUOTED_NAME, QueryGrammarConstants.IDENTIFIER, word, "", start, position);
        }
        boolean reserved = Keywords.RESERVED.contains(upper);
        int kind = Keywords.grammarKind(
                upper, reserved ? QueryGrammarConstants.MYSQL_TOKEN : QueryGrammarConstants.IDENTIFIER);
        return new Lexeme(reserved ? Lexeme.Type.RESERVED_WORD : Lexeme.Type.WORD, kind, word, upper, start, position);
    }

    private Lexeme prefixedString(String prefix, int start) {
        String value = unquote();
        if (value == null) {
            return malformed(start);
        } else if (prefix.equals("N")) {
            return token(Lexeme.Type.STRING, value, start);
        } else if (prefix.equals("B")) {
            return areDigits(value, 2) ? token(Lexeme.Type.BITS, value, start) : malformed(start);
        }
        return areDigits(value, 16) && value.length() % 2 == 0
                ? token(Lexeme.Type.HEX, value, start)
                : malformed(start);
    }

    private Lexeme variable(int start) {
        boolean system = at(start + 1) == '@';
        Lexeme.Type type = system ? Lexeme.Type.SYSTEM_VARIABLE : Lexeme.Type.USER_VARIABLE;
        position += system ? 2 : 1;
        int name = position;
        if ("'\"`".indexOf(at(name)) >= 0) {
            return quoted(type, start);
        }
        while (isNamePart(at(position)) || at(position) == '.') {
            position++;
        }
        return position == name ? malformed(start) : token(type, text.substring(name, position), start);
    }

    private Lexeme symbol(int start) {
        for (int i = 0; i < SYMBOLS.size(); i++) {
            String symbol = SYMBOLS.get(i);
            if (text.startsWith(symbol, start)) {
                position += symbol.length();
                if (start == nameEnd && symbol.equals(".")) {
                    qualifierEnd = position;
                }
                return new Lexeme(Lexeme.Type.SYMBOL, SYMBOL_KINDS[i], symbol, symbol, start, position);
            }
        }
        return malformed(start);
    }

    private Lexeme malformed(int start) {
        position = text.length();
        inCodeComment = false;
        return token(Lexeme.Type.MALFORMED, "", start);
    }

    private Lexeme token(Lexeme.Type type, String value, int start) {
        return new Lexeme(type, QueryGrammarConstants.MYSQL_TOKEN, value, "", start, position);
    }

    private char at(int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }

    private int skipDigits(int from) {
        int end = from;
        while (isDigit(at(end))) {
            end++;
        }
        return end;
    }

    private static boolean areDigits(String digits, int radix) {
        return digits.chars().allMatch(c -> c < 128 && Character.digit(c, radix) >= 0);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isNamePart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || c >= 128;
    }
}
