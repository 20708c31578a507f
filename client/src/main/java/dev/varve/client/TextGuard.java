package dev.varve.client;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from taking text for a formula, a number or a date, by an apostrophe in front. Text that looks guarded
 * already gets one more, so that removing one always gives the text back.
 */
public final class TextGuard {
    private static final Pattern AT_RISK = Pattern.compile(
            "'*+(?:[\\t\\r\\n].*|\\s*+[=+@\\uFF1D\\uFF0B\\uFF0D\\uFF20-].*| *+\\.?\\d[\\d.,:/eE%+ -]*+)",
            Pattern.DOTALL);

    private TextGuard() {}

    public static String add(String text) {
        return AT_RISK.matcher(text).matches() ? "'" + text : text;
    }

    public static boolean isOn(String field) {
        return field.startsWith("'") && AT_RISK.matcher(field).matches();
    }
}
