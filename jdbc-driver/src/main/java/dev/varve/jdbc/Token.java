package dev.varve.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A piece of SQL text, which begins at {@code start}. Numbers are words. */
record Token(Type type, String text, int start) {
    enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        USER_VARIABLE,
        SYSTEM_VARIABLE,
        SYMBOL
    }

    /** Whether this is one of the keywords or symbols. */
    boolean is(String... choices) {
        return (type == Type.WORD || type == Type.SYMBOL)
                && Arrays.stream(choices).anyMatch(text::equalsIgnoreCase);
    }

    boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }

    int end() {
        return start + text.length();
    }

    String folded() {
        return value().toUpperCase(Locale.ROOT);
    }

    /** Without quotes and escapes. */
    String value() {
        if (type != Type.STRING && type != Type.QUOTED_NAME) {
            return text;
        }
        StringBuilder value = new StringBuilder();
        for (int i = 1; i < text.length() - 1; i++) {
            char next = text.charAt(i);
            if (next == '\\' && type == Type.STRING) {
                char letter = text.charAt(++i);
                value.append(letter == '%' || letter == '_' ? "\\" : "").append((char) Quoting.unescaped(letter));
            } else {
                value.append(next);
                i += next == text.charAt(0) ? 1 : 0;
            }
        }
        return value.toString();
    }

    static String join(List<Token> tokens) {
        return tokens.stream().map(Token::text).collect(Collectors.joining(" "));
    }

    /** Splits at each separator that is outside parentheses. */
    static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int depth = 0;
        int from = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.is(separator)) {
                parts.add(tokens.subList(from, i));
                from = i + 1;
            }
        }
        parts.add(tokens.subList(from, tokens.size()));
        return parts;
    }
}
