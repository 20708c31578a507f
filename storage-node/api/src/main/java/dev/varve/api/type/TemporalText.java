package dev.varve.api.type;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the spellings that MySQL accepts. Every method answers null for anything else. */
public final class TemporalText {
    private static final Pattern DELIMITED = Pattern.compile(
            "(\\d{1,4})\\p{Punct}+(\\d{1,2})\\p{Punct}+(\\d{1,2})"
                    + "(?:(?:T|\\s+|\\p{Punct})(\\d{1,2})(?:\\p{Punct}(\\d{1,2})(?:\\p{Punct}(\\d{1,2})(?:\\.(\\d*))?([+-]\\d\\d:\\d\\d|Z)?)?)?)?");
    private static final Pattern PACKED =
            Pattern.compile("(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?:T?(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d*))?)?()");
    private static final Pattern TIME =
            Pattern.compile("(-)?(?:(\\d{1,2}) +)?(\\d{1,4}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d*))?)?");
    private static final Pattern PACKED_TIME = Pattern.compile("(-)?(\\d{1,7})(?:\\.(\\d*))?");

    private static final Pattern DAYS_AND_HOURS = Pattern.compile("-?\\d{1,2} +\\d{1,2}");
    private static final Pattern PACKED_WITHOUT_SECONDS = Pattern.compile("\\d{10}");
    private static final Pattern OFFSET = Pattern.compile("Z|\\+14:00|(?!-00:00)[+-](?:0\\d|1[0-3]):\\d\\d");
    private static final int SHORTEST_DATE_TIME = "yymmddhhmmss".length();

    /** In MySQL's calendar the year 0 is not a leap year. */
    private static final long LEAP_DAY_OF_YEAR_ZERO = LocalDate.of(0, 2, 29).toEpochDay();

    private TemporalText() {}

    /** A date or date-time. One written with an offset is moved to {@code zone}. */
    public static Value.@Nullable DateTime dateTime(String text, ZoneId zone) {
        try {
            Value.DateTime usual = usualSpelling(text);
            Value.DateTime time = usual != null ? usual : anySpelling(text.strip(), zone);
            return time != null && Math.floorDiv(time.micros(), Value.MICROS_PER_DAY) == LEAP_DAY_OF_YEAR_ZERO
                    ? null
                    : time;
        } catch (DateTimeException notInCalendar) {
            return null;
        }
    }

    /** Whether it is a date-time that is written with an offset. */
    static boolean hasOffset(String text) {
        // The usual spelling has no offset, and is spared the regular expression.
        if (text.indexOf('+') < 0 && text.indexOf('Z') < 0 && text.lastIndexOf('-') < text.indexOf(':')) {
            return false;
        }
        Matcher parts = DELIMITED.matcher(text.strip());
        return parts.matches() && parts.group(8) != null;
    }

    /** A duration such as {@code -12:30:00.5}, {@code 1 02:00} or {@code 123000}, or the time of a date-time. */
    public static Value.@Nullable Time time(String text) {
        Matcher parts =
                TIME.matcher(DAYS_AND_HOURS.matcher(text.strip()).matches() ? text.strip() + ":00" : text.strip());
        if (parts.matches()) {
            return time(
                    parts.group(1) != null,
                    number(parts, 2) * 24 + number(parts, 3),
                    number(parts, 4),
                    number(parts, 5),
                    parts.group(6));
        }
        parts = PACKED_TIME.matcher(text.strip());
        if (!parts.matches()) {
            Value.DateTime whole = text.strip().length() < SHORTEST_DATE_TIME ? null : dateTime(text, ZoneOffset.UTC);
            return whole == null ? null : new Value.Time(Math.floorMod(whole.micros(), Value.MICROS_PER_DAY));
        }
        int packed = number(parts, 2);
        return time(parts.group(1) != null, packed / 10_000, packed / 100 % 100, packed % 100, parts.group(3));
    }

    private static Value.@Nullable Time time(
            boolean negative, int hours, int minutes, int seconds, @Nullable String fraction) {
        if (minutes > 59 || seconds > 59) {
            return null;
        }
        long micros = (hours * 3600L + minutes * 60L + seconds) * Value.MICROS_PER_SECOND + micros(fraction);
        return new Value.Time(negative ? -micros : micros);
    }

    /** {@code yyyy-MM-dd[ HH:mm:ss]} without a regular expression: loads read millions of these. */
    private static Value.@Nullable DateTime usualSpelling(String text) {
        String shape = "0000-00-00 00:00:00";
        if (text.length() != 10 && text.length() != shape.length()) {
            return null;
        }
        int[] fields = new int[6];
        int field = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (shape.charAt(i) == '0' && c >= '0' && c <= '9') {
                fields[field] = fields[field] * 10 + (c - '0');
            } else if (shape.charAt(i) == c) {
                field++;
            } else {
                return null;
            }
        }
        return Value.of(LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]));
    }

    private static Value.@Nullable DateTime anySpelling(String text, ZoneId zone) {
        Matcher parts = DELIMITED.matcher(text);
        if (!parts.matches()) {
            parts = PACKED.matcher(PACKED_WITHOUT_SECONDS.matcher(text).matches() ? text + "00" : text);
            if (!parts.matches()) {
                return null;
            }
        }
        int year = number(parts, 1);
        if (parts.group(1).length() == 2) {
            year += year < 70 ? 2000 : 1900;
        }
        LocalDateTime time = LocalDateTime.of(
                        year, number(parts, 2), number(parts, 3), number(parts, 4), number(parts, 5), number(parts, 6))
                .plus(micros(parts.group(7)), ChronoUnit.MICROS);
        String offset = parts.group(8);
        if (offset != null && !offset.isEmpty()) {
            if (!OFFSET.matcher(offset).matches()) {
                return null;
            }
            time = time.atOffset(ZoneOffset.of(offset)).atZoneSameInstant(zone).toLocalDateTime();
        }
        return Value.of(time);
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static long micros(@Nullable String fraction) {
        return fraction == null ? 0 : (Long.parseLong((fraction + "0000000").substring(0, 7)) + 5) / 10;
    }
}
