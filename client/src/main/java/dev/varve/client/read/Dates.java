package dev.varve.client.read;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as people write them. A year has four digits. */
public final class Dates {
    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?\\h*(?<half>[AP]M)?";
    private static final String TIME = "(?:(?:T|,?\\h+)" + CLOCK + "\\h*(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?)?";
    private static final Pattern CLOCK_ALONE = Pattern.compile(CLOCK, Pattern.CASE_INSENSITIVE);
    private static final Pattern EITHER_ORDER = form("(?<day>\\d{1,2})[-/](?<month>\\d{1,2})[-/](?<year>\\d{4})");
    private static final Pattern PACKED = form("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)");
    private static final List<Pattern> FORMS = List.of(
            form("(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})"),
            EITHER_ORDER,
            form("(?<day>\\d{1,2})\\. ?(?<month>\\d{1,2})\\. ?(?<year>\\d{4})"),
            form("(?<day>\\d{1,2})\\.?[- /](?<month>[A-Z]{3,9})[.,]?[- /](?<year>\\d{4})"),
            form("(?<month>[A-Z]{3,9})\\.? (?<day>\\d{1,2}),? (?<year>\\d{4})"));
    private static final String USUAL = "0000-00-00 00:00:00";
    private static final int DATE_LENGTH = 10;

    /** Which of day and month comes first, where the year comes last. */
    enum Order {
        DMY,
        MDY
    }

    /**
     * A date in the server's spelling.
     *
     * @param time to the second, or empty
     * @param fraction the digits after the seconds, without zeros at the end
     * @param offset such as +01:00, or empty
     */
    public record Moment(String date, String time, String fraction, String offset) {
        public boolean isMidnight() {
            return fraction.isEmpty() && (time.isEmpty() || time.equals("00:00:00"));
        }

        public boolean isInCalendar() {
            int month = Integer.parseInt(date, 5, 7, 10);
            return month >= 1
                    && month <= 12
                    && YearMonth.of(Integer.parseInt(date, 0, 4, 10), month)
                            .isValidDay(Integer.parseInt(date, 8, DATE_LENGTH, 10));
        }

        public String sql() {
            return time.isEmpty() ? date : date + " " + time + (fraction.isEmpty() ? "" : "." + fraction) + offset;
        }
    }

    private Dates() {}

    private static Pattern form(String date) {
        return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
    }

    public static boolean looksLikeOne(String text) {
        return isUsual(text)
                || (text.length() >= 8
                        && text.length() < 64
                        && FORMS.stream()
                                .map(form -> form.matcher(text))
                                .anyMatch(parts -> parts.matches() && month(parts.group("month")) >= 0));
    }

    /** Whether the text reads differently in each order. */
    static boolean dependsOnOrder(String text) {
        if (isUsual(text)) {
            return false;
        }
        Matcher parts = EITHER_ORDER.matcher(text);
        return parts.matches() && number(parts, "day") != number(parts, "month");
    }

    static @Nullable Moment read(String text, Order order) {
        try {
            if (isUsual(text)) {
                // The server checks the calendar.
                return new Moment(
                        text.substring(0, DATE_LENGTH),
                        text.substring(Math.min(text.length(), DATE_LENGTH + 1)),
                        "",
                        "");
            }
            for (Pattern form : FORMS) {
                Matcher parts = form.matcher(text);
                if (parts.matches()) {
                    return moment(parts, form.equals(EITHER_ORDER) && order == Order.MDY);
                }
            }
            Matcher packed = PACKED.matcher(text);
            return packed.matches() ? moment(packed, false) : null;
        } catch (DateTimeException notInCalendar) {
            return null;
        }
    }

    /** A time of day with AM or PM on the 24-hour clock. Other text comes back as it is. */
    public static String clock(String text) throws BadValue {
        Matcher parts = CLOCK_ALONE.matcher(text);
        try {
            return parts.matches() && parts.group("half") != null
                    ? time(parts) + "." + Objects.toString(parts.group("fraction"), "0")
                    : text;
        } catch (DateTimeException notOnClock) {
            throw new BadValue("is not a time");
        }
    }

    private static boolean isUsual(String text) {
        if (text.length() != DATE_LENGTH && text.length() != USUAL.length()) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (USUAL.charAt(i) == '0' ? c < '0' || c > '9' : c != USUAL.charAt(i) && !(i == DATE_LENGTH && c == 'T')) {
                return false;
            }
        }
        return true;
    }

    private static Moment moment(Matcher parts, boolean swapped) {
        int month = month(parts.group("month"));
        int day = number(parts, "day");
        String date = LocalDate.of(number(parts, "year"), swapped ? day : month, swapped ? month : day)
                .toString();
        if (parts.group("hour") == null) {
            return new Moment(date, "", "", "");
        }
        String fraction = Objects.toString(parts.group("fraction"), "");
        int digits = fraction.length();
        while (digits > 0 && fraction.charAt(digits - 1) == '0') {
            digits--;
        }
        return new Moment(date, time(parts), fraction.substring(0, digits), offset(parts.group("zone")));
    }

    private static String time(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null) {
            if (hour > 12) {
                throw new DateTimeException("no such hour");
            }
            hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        return LocalTime.of(hour, number(parts, "minute")) + ":" + Objects.toString(parts.group("second"), "00");
    }

    private static String offset(@Nullable String zone) {
        if (zone == null) {
            return "";
        } else if (Character.isLetter(zone.charAt(0))) {
            return "+00:00";
        }
        return zone.substring(0, 3) + ":" + (zone.length() == 3 ? "00" : zone.substring(zone.length() - 2));
    }

    /** Its number, or -1 for a word that starts no English month. */
    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String start = text.toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(start))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(-1);
    }

    private static int number(Matcher parts, String group) {
        return Integer.parseInt(parts.group(group));
    }
}
