package dev.varve.api.routine;

import dev.varve.api.ErrorCode;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Regular expressions that need more than the engine's. A match that backtracks too long fails, as it does in MySQL. */
final class Patterns {
    private static final int MOST_STEPS = 2_000_000;
    private static final int STEPS_PER_CHARACTER = 100;
    /** In a replacement: a character by its code, any other escape, and a backslash that escapes nothing. */
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)\\\\(?:u(\\p{XDigit}{4})|U00(0\\p{XDigit}{5}|10\\p{XDigit}{4})|(.)|\\z)");

    private Patterns() {}

    /** Takes the text, the pattern, the position to start at and the occurrence, as the routines below do too. */
    static @Nullable String substring(Operands in) {
        Matcher match = matcher(in);
        return advance(match, in.text(0), in.integer(3)) ? match.group() : null;
    }

    /** Also takes 1 for the position after the match, or 0. */
    static int position(Operands in) {
        // Unlike the others, this function sees nothing before its start.
        Matcher match = matcher(in).useAnchoringBounds(true).useTransparentBounds(false);
        return !advance(match, in.text(0), in.integer(3))
                ? 0
                : 1 + in.text(0).codePointCount(0, in.integer(4) == 0 ? match.start() : match.end());
    }

    /** Also takes the replacement. Occurrence 0 is every one. */
    static String replace(Operands in) {
        Matcher match = matcher(in);
        StringBuilder result = new StringBuilder();
        long occurrence = in.integer(3);
        String replacement = inJava(in.text(4));
        for (boolean found = !in.text(0).isEmpty() && advance(match, in.text(0), occurrence);
                found;
                found = occurrence == 0 && advance(match, in.text(0), 1)) {
            try {
                match.appendReplacement(result, replacement);
            } catch (IllegalArgumentException | IndexOutOfBoundsException noSuchGroup) {
                throw ErrorCode.REGEXP_INDEX.error(
                        "A replacement refers to a group that the regular expression lacks", noSuchGroup);
            }
            Routine.checkLength(result.length());
        }
        return match.appendTail(result).toString();
    }

    private static String inJava(String replacement) {
        return ESCAPE.matcher(replacement).replaceAll(escape -> {
            String code = escape.group(1) != null ? escape.group(1) : escape.group(2);
            String meant = code != null
                    ? Character.toString(Integer.parseInt(code, 16))
                    : Objects.requireNonNullElse(escape.group(3), "");
            return Matcher.quoteReplacement(Matcher.quoteReplacement(meant));
        });
    }

    static Predicate<String> like(String pattern, String escape) {
        if (escape.length() > 1) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to ESCAPE");
        }
        String piece = Pattern.quote(escape.isEmpty() ? "\\" : escape) + "(.)|(.)";
        Pattern whole = Pattern.compile(
                Pattern.compile(piece, Pattern.DOTALL)
                        .matcher(pattern)
                        .results()
                        .map(part -> part.group(1) != null
                                ? Pattern.quote(part.group(1))
                                : part.group().equals("%")
                                        ? ".*"
                                        : part.group().equals("_") ? "." : Pattern.quote(part.group()))
                        .collect(Collectors.joining("", "\\A", "\\z")),
                Pattern.DOTALL);
        return text -> advance(whole.matcher(new Metered(text)), text, 1);
    }

    private static Matcher matcher(Operands in) {
        String text = in.text(0);
        long start = in.integer(2) - 1;
        if (start < 0 || (start > text.codePointCount(0, text.length()) && !text.isEmpty())) {
            throw ErrorCode.REGEXP_INDEX.error("Index out of bounds in regular expression search.");
        }
        if (in.text(1).isEmpty()) {
            throw ErrorCode.REGEXP_ARGUMENT.error("Illegal argument to a regular expression.");
        }
        return IcuPattern.compile(in.text(1))
                .matcher(new Metered(text))
                .region(text.isEmpty() ? 0 : text.offsetByCodePoints(0, (int) start), text.length())
                .useAnchoringBounds(false)
                .useTransparentBounds(true);
    }

    private static boolean advance(Matcher match, String text, long occurrences) {
        try {
            for (long seen = 0; seen < Math.max(1, occurrences); ) {
                if (!match.find()) {
                    return false;
                }
                // After an empty match, Java's next may be in the middle of a character.
                seen += match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start())) ? 0 : 1;
            }
            return true;
        } catch (StackOverflowError tooDeep) {
            throw ErrorCode.REGEXP_TIMEOUT.error("Overflow in the regular expression backtrack stack.", tooDeep);
        }
    }

    /** A text that counts how often it is read. */
    private static final class Metered implements CharSequence {
        private final String text;
        private long stepsLeft;

        Metered(String text) {
            this.text = text;
            stepsLeft = MOST_STEPS + (long) STEPS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--stepsLeft < 0) {
                throw ErrorCode.REGEXP_TIMEOUT.error("Timeout exceeded in regular expression match.");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
