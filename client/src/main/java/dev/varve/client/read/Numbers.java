package dev.varve.client.read;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. */
public final class Numbers {
    private static final int LONGEST = 400;
    private static final String SPACES = " \\u00A0\\u202F\\u2009'\\u2019";
    private static final Pattern NEGATIVE = Pattern.compile("\\(([\\d.,][^()]*)\\)|([\\d.,].*)-");
    private static final Pattern CODE = Pattern.compile(
            "0\\d[\\d ]*|0\\d+\\.\\d+|\\d+E\\d+|\\d\\d+e\\d+|\\+\\d[\\d ]{6,}|\\d+(?: \\d+)+|\\d{1,3}(?:\\.\\d{1,3}){3}");

    /** The decimal mark. The other one groups thousands. */
    enum Mark {
        POINT('.', ','),
        COMMA(',', '.');

        private final char decimal;
        private final Pattern pattern;
        private final Pattern grouping;

        Mark(char decimal, char group) {
            this.decimal = decimal;
            String gap = "[" + group + SPACES + "]";
            grouping = Pattern.compile(gap);
            pattern = Pattern.compile("[+-]?(?=[" + decimal + "]?\\d)(?:[1-9]\\d{0,2}(?:" + gap + "\\d{3})+|\\d*)(?:["
                    + decimal + "]\\d*)?(?:[eE][+-]?\\d{1,3})?");
        }

        /** The number in a program's spelling, if the text is one with this mark. */
        @Nullable
        String read(String text) {
            if (text.length() > LONGEST) {
                return null;
            }
            String signed = withSignInFront(text);
            return pattern.matcher(signed).matches()
                    ? grouping.matcher(signed).replaceAll("").replace(decimal, '.')
                    : null;
        }
    }

    private Numbers() {}

    private static String withSignInFront(String text) {
        Matcher negative = NEGATIVE.matcher(text);
        return negative.matches()
                ? "-" + Objects.requireNonNullElse(negative.group(1), negative.group(2))
                : text.replace('\u2212', '-');
    }

    /** Whether it is plainly a number. Brackets and a minus behind count only where the column is known to hold numbers. */
    public static boolean looksLikeOne(String text) {
        return isPlain(text)
                || (!text.isEmpty()
                        && !Character.isLetter(text.charAt(0))
                        && !NEGATIVE.matcher(text).matches()
                        && (Mark.POINT.read(text) != null || Mark.COMMA.read(text) != null));
    }

    /** Whether it is a negative number as accountants write it: in brackets, or with the minus behind. */
    public static boolean isAccountants(String text) {
        return (text.endsWith(")") || text.endsWith("-"))
                && (Mark.POINT.read(text) != null || Mark.COMMA.read(text) != null);
    }

    /** Whether it is digits that a number would not give back: a postcode, a phone number, an address, or a part number such as 12E3. */
    public static boolean isCode(String text) {
        return text.length() <= LONGEST
                && !(isPlain(text) && text.charAt(0) != '0')
                && CODE.matcher(text).matches();
    }

    /** Digits with at most a minus and a point, checked without a regular expression: loads read millions of these. */
    static boolean isPlain(String text) {
        int digits = 0;
        int points = 0;
        for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                digits++;
            } else if (c != '.' || ++points > 1) {
                return false;
            }
        }
        return digits > 0 && digits <= LONGEST;
    }
}
