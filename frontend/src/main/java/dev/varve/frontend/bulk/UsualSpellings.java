package dev.varve.frontend.bulk;

import dev.varve.api.type.Value;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.LongStream;

/**
 * Reads numbers and times as programs usually write them, straight from bytes. Each method answers {@link #OTHER} for any
 * other spelling, good or bad, which is then left to {@link dev.varve.api.type.Assignment}.
 */
final class UsualSpellings {
    static final long OTHER = Long.MIN_VALUE;

    private static final int LONG_DIGITS = 18;
    private static final int DATE_LENGTH = "0000-00-00".length();
    private static final int DATE_TIME_LENGTH = "0000-00-00 00:00:00".length();
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private UsualSpellings() {}

    static long powerOfTen(int exponent) {
        return POWERS[Math.min(exponent, LONG_DIGITS)];
    }

    /** A number with at most {@code scale} digits after its point, times ten to that power. */
    static long scaled(byte[] text, int from, int to, int scale) {
        boolean negative = from < to && text[from] == '-';
        int first = negative ? from + 1 : from;
        int point = to;
        long number = 0;
        for (int i = first; i < to; i++) {
            int digit = text[i] - '0';
            if (digit >= 0 && digit <= 9) {
                number = number * 10 + digit;
            } else if (text[i] == '.' && point == to) {
                point = i;
            } else {
                return OTHER;
            }
        }
        int decimals = Math.max(0, to - point - 1);
        if (point == first || decimals > scale || point - first + scale > LONG_DIGITS) {
            return OTHER;
        }
        return (negative ? -number : number) * POWERS[scale - decimals];
    }

    /** Days since 1970. */
    static long date(byte[] text, int from, int to) {
        if (to - from != DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
            return OTHER;
        }
        int year = digits(text, from, 4);
        int month = digits(text, from + 5, 2);
        int day = digits(text, from + 8, 2);
        return year < 1
                        || month < 1
                        || month > 12
                        || day < 1
                        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))
                ? OTHER
                : LocalDate.of(year, month, day).toEpochDay();
    }

    /** Microseconds since 1970, of a time with at most {@code scale} digits after its point. */
    static long dateTime(byte[] text, int from, int to, int scale) {
        int decimals = Math.max(0, to - from - DATE_TIME_LENGTH - 1);
        if (to - from < DATE_TIME_LENGTH
                || decimals > scale
                || (text[from + 10] != ' ' && text[from + 10] != 'T')
                || text[from + 13] != ':'
                || text[from + 16] != ':'
                || (to - from > DATE_TIME_LENGTH && text[from + DATE_TIME_LENGTH] != '.')) {
            return OTHER;
        }
        long day = date(text, from, from + DATE_LENGTH);
        int hour = digits(text, from + 11, 2);
        int minute = digits(text, from + 14, 2);
        int second = digits(text, from + 17, 2);
        int fraction = digits(text, to - decimals, decimals);
        if (day == OTHER || (hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59) {
            return OTHER;
        }
        return day * Value.MICROS_PER_DAY
                + (hour * 3600L + minute * 60L + second) * Value.MICROS_PER_SECOND
                + fraction * POWERS[6 - decimals];
    }

    static boolean isAscii(byte[] text, int from, int to) {
        int all = 0;
        for (int i = from; i < to; i++) {
            all |= text[i];
        }
        return all >= 0;
    }

    /** Negative if they are not all digits. */
    private static int digits(byte[] text, int from, int count) {
        int number = 0;
        for (int i = from; i < from + count; i++) {
            if (text[i] < '0' || text[i] > '9') {
                return -1;
            }
            number = number * 10 + text[i] - '0';
        }
        return number;
    }
}
