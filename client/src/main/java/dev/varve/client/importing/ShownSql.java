package dev.varve.client.importing;

import dev.varve.sql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes apart the DDL that MySQL shows, in which names are in backticks, keywords in capitals and comments versioned. */
final class ShownSql {

    private ShownSql() {}

    /** Joined, they give the text again. */
    static List<String> tokens(String sql) {
        List<String> tokens = new ArrayList<>();
        Tokenizer in = new Tokenizer(sql);
        int end = 0;
        while (end < sql.length()) {
            in.next();
            Stream.of(sql.substring(end, in.start()), in.text())
                    .filter(text -> !text.isEmpty())
                    .forEach(tokens::add);
            end = in.end();
        }
        return tokens;
    }

    /** The parts between spaces. What is in parentheses or a comment stays whole. */
    static List<String> words(String sql) {
        return split(sql, String::isBlank);
    }

    /** The parts of {@code (a, b)}. */
    static List<String> items(String parenthesized) {
        return split(parenthesized.substring(1, parenthesized.length() - 1), ","::equals);
    }

    private static List<String> split(String sql, Predicate<String> separates) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        int depth = 0;
        for (String token : tokens(sql)) {
            boolean opens = token.equals("(") || (token.startsWith("/*!") && !token.endsWith("*/"));
            depth += opens ? 1 : token.equals(")") || token.equals("*/") ? -1 : 0;
            if (depth == 0 && separates.test(token)) {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(token);
            }
        }
        parts.add(part.toString());
        return parts.stream().map(String::strip).filter(text -> !text.isEmpty()).toList();
    }

    /** The first token without its quotes. */
    static String value(String sql) {
        Tokenizer in = new Tokenizer(sql);
        in.next();
        return in.value();
    }
}
