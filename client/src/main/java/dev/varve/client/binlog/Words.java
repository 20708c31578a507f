package dev.varve.client.binlog;

import dev.varve.sql.TokenKind;
import dev.varve.sql.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cursor over the tokens of a statement, without its comments. */
final class Words {
    /** The server has made plain comments of the versioned ones that it did not run. */
    private static final Pattern VERSIONED = Pattern.compile("/\\*M?!\\d*");

    private final List<Word> words;
    private int at;

    record Word(TokenKind kind, String text, String value) {
        /** In capitals; empty for a quoted name or a literal. */
        String keyword() {
            return kind == TokenKind.WORD || kind == TokenKind.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
        }
    }

    private Words(List<Word> words) {
        this.words = words;
    }

    static Words of(String sql) {
        List<Word> words = new ArrayList<>();
        Tokenizer in = new Tokenizer(VERSIONED.matcher(sql).replaceAll("/*! "));
        for (TokenKind kind = in.next(); kind != TokenKind.END; kind = in.next()) {
            if (!kind.isComment() && !in.text().equals(";")) {
                words.add(new Word(kind, in.text(), in.value()));
            }
        }
        return new Words(words);
    }

    boolean isDone() {
        return at == words.size();
    }

    /** Past the end there are empty words. */
    Word next() {
        return isDone() ? new Word(TokenKind.END, "", "") : words.get(at++);
    }

    /** {@code keywords} is separated by spaces, as in the other methods. */
    boolean isAtOneOf(String keywords) {
        return !isDone() && isOneOf(words.get(at).keyword(), keywords);
    }

    static boolean isOneOf(String word, String keywords) {
        return !word.isEmpty() && (" " + keywords + " ").contains(" " + word + " ");
    }

    boolean takeOneOf(String keywords) {
        boolean found = isAtOneOf(keywords);
        at += found ? 1 : 0;
        return found;
    }

    /** Takes all of them, in order, or none. */
    boolean take(String keywords) {
        int start = at;
        for (String keyword : keywords.split(" ", -1)) {
            if (!takeOneOf(keyword)) {
                at = start;
                return false;
            }
        }
        return true;
    }

    /** Whether one of them is still to come. */
    boolean has(String keywords) {
        return rest().stream().anyMatch(word -> isOneOf(word.keyword(), keywords));
    }

    /** Moves to the next of them, or to the end. */
    void skipTo(String keywords) {
        while (!isDone() && !isAtOneOf(keywords)) {
            at++;
        }
    }

    List<Word> rest() {
        return words.subList(at, words.size());
    }

    /** The rest, cut at each comma that is outside parentheses. */
    List<Words> items() {
        List<Words> items = new ArrayList<>();
        int depth = 0;
        int start = at;
        for (int i = at; i <= words.size(); i++) {
            String keyword = i == words.size() ? "" : words.get(i).keyword();
            depth += keyword.equals("(") ? 1 : keyword.equals(")") ? -1 : 0;
            if (i == words.size() || (depth == 0 && keyword.equals(","))) {
                items.add(new Words(words.subList(start, i)));
                start = i + 1;
            }
        }
        return items;
    }

    /** From its start. */
    String sql() {
        return words.stream().map(Word::text).collect(Collectors.joining(" "));
    }
}
