package dev.varve.api.type;

import dev.varve.api.VarveException;
import dev.varve.api.routine.Routine;
import java.text.Normalizer;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How texts compare. Each but {@link #BYTES} ignores case, and has MySQL's name.
 *
 * <p>Two texts compare as their {@link #keySql keys} do as bytes. Keys are never stored: files, statistics and partition bounds
 * hold the texts as they were written, in the order of their bytes, and so say nothing about a collated comparison.
 */
public enum Collation {
    BYTES(309, Weights.BYTES),
    UTF8MB4_0900_AI_CI(255, Weights.UNICODE),
    UTF8MB4_0900_AS_CI(305, Weights.UNICODE_WITH_ACCENTS),
    UTF8MB4_UNICODE_520_CI(246, Weights.UNICODE),
    UTF8MB4_UNICODE_CI(224, Weights.UNICODE),
    UTF8MB4_GENERAL_CI(45, Weights.GENERAL),
    UTF8MB3_UNICODE_520_CI(214, Weights.UNICODE),
    UTF8MB3_UNICODE_CI(192, Weights.UNICODE),
    UTF8MB3_GENERAL_CI(33, Weights.GENERAL),
    LATIN1_SWEDISH_CI(8, Weights.SWEDISH),
    LATIN1_GENERAL_CI(48, Weights.UNICODE_WITH_ACCENTS),
    ASCII_GENERAL_CI(11, Weights.GENERAL);

    /** The Unicode kinds follow the Unicode Collation Algorithm, through ICU. The others weigh each character on its own. */
    private enum Weights {
        BYTES("", ""),
        UNICODE("ØøĐđÐðŁłĦħЙй", "OODDDDLLHHЙЙ"),
        UNICODE_WITH_ACCENTS("", ""),
        GENERAL("ßЙй", "SЙЙ"),
        SWEDISH("ÅåÄäÆæÖöÜüÐðÿ", "[[\\\\\\\\]]YYDDÿ");

        /** Characters that do not weigh as the capital of their base letter, and what each weighs as. */
        private final String exceptions;

        private final String letters;

        Weights(String exceptions, String letters) {
            this.exceptions = exceptions;
            this.letters = letters;
        }
    }

    private final int id;
    private final Weights weights;

    Collation(int id, Weights weights) {
        this.id = id;
        this.weights = weights;
    }

    /** Takes a name in any case. Every collation that heeds case is {@link #BYTES}, and an unknown one that ignores it is refused. */
    public static Collation named(String name) {
        String wanted = name.toLowerCase(Locale.ROOT).replaceFirst("^utf8_", "utf8mb3_");
        if (wanted.matches("binary|(utf8mb[34]|latin1|ascii)_(\\w+_)?(bin|cs|cs_ks)")) {
            return BYTES;
        }
        return Stream.of(values())
                .filter(known -> known.sql().equals(wanted))
                .findFirst()
                .orElseThrow(() -> VarveException.notSupported(
                        "the collation " + name + "; utf8mb4_0900_ai_ci ignores case and accents in all languages"));
    }

    public int id() {
        return id;
    }

    public String sql() {
        return this == BYTES ? "utf8mb4_0900_bin" : name().toLowerCase(Locale.ROOT);
    }

    public String charset() {
        return sql().substring(0, sql().indexOf('_'));
    }

    public boolean ignoresCase() {
        return this != BYTES;
    }

    public boolean ignoresTrailingSpaces() {
        return !sql().contains("_0900_");
    }

    /** The engine's SQL for the key of a text, which it may compute more than once. */
    public String keySql(String text) {
        String significant = ignoresTrailingSpaces() ? "rtrim(" + text + ", ' ')" : text;
        return switch (weights) {
            case BYTES -> text;
            case UNICODE -> "icu_sort_key(" + significant + ", 'und-u-ks-level1')";
            case UNICODE_WITH_ACCENTS -> "icu_sort_key(" + significant + ", 'und-u-ks-level2')";
            case GENERAL, SWEDISH -> lettersSql(significant);
        };
    }

    /** The engine's SQL for {@link #letters}. */
    public String lettersSql(String text) {
        return "CASE WHEN strlen(%1$s) = length(%1$s) THEN upper(%1$s) ELSE %2$s(%1$s, '%3$s') END"
                .formatted(text, Routine.LETTERS.sqlName(), name());
    }

    /** The text with one character standing for all that equal it, for LIKE and searches, which go character by character. */
    public String letters(String text) {
        if (!ignoresCase()) {
            return text;
        }
        StringBuilder letters = new StringBuilder(text.length());
        text.codePoints().map(this::letter).forEach(letters::appendCodePoint);
        return letters.toString();
    }

    private int letter(int character) {
        int exception = weights.exceptions.indexOf(character);
        if (exception >= 0) {
            return weights.letters.charAt(exception);
        }
        boolean european = (character >= 'À' && character < 0x530) || (character >= 0x1E00 && character < 0x2000);
        int base = european && weights != Weights.UNICODE_WITH_ACCENTS
                ? Normalizer.normalize(Character.toString(character), Normalizer.Form.NFD)
                        .codePointAt(0)
                : character;
        return Character.toUpperCase(Character.isLetter(base) ? base : character);
    }
}
