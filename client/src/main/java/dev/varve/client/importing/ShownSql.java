package dev.varve.client.importing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Takes apart the DDL that MySQL shows, in which names are in backticks, keywords in capitals and comments versioned. */
final class ShownSql {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)`(?:[^`]++|``)*+`|'(?:[^'\\\\]++|''|\\\\.)*+'|\\w++|\\s++|/\\*!\\d++|\\*/|.");

    private ShownSql() {}

    /** Joined, they give the text again. */
    static List<String> tokens(String sql) {
        return TOKEN.matcher(sql).results().map(MatchResult::group).toList();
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
            depth +=
                    token.equals("(") || token.startsWith("/*!") ? 1 : token.equals(")") || token.equals("*/") ? -1 : 0;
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
}
