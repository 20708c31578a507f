package dev.varve.api.type;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.LocalDate;
import java.util.stream.LongStream;

/**
 * Prints numbers and times as MySQL does, straight into bytes. Each method writes at most {@link #LONGEST} bytes from
 * {@code at}, and returns the index after the last.
 */
public final class Ascii {
    public static final int LONGEST = 40;

    /** The most digits after the point that {@link #decimal} takes. */
    public static final int LARGEST_SCALE = 18;

    private static final int MICRO_DIGITS = 6;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LARGEST_SCALE + 1).toArray();

    private Ascii() {}

    public static int integer(long number, byte[] out, int at) {
        return NumberOutput.outputLong(number, out, at);
    }

    public static int decimal(long unscaled, int scale, byte[] out, int at) {
        if (scale == 0) {
            return integer(unscaled, out, at);
        }
        long whole = unscaled / POWERS_OF_TEN[scale];
        long fraction = unscaled - whole * POWERS_OF_TEN[scale];
        int point = integer(Math.abs(whole), out, sign(unscaled, out, at));
        return fraction(Math.abs(fraction), scale, out, point);
    }

    public static int date(long epochDay, byte[] out, int at) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        int year = date.getYear();
        int end;
        if (year > 9999) {
            out[at] = '+';
            end = integer(year, out, at + 1);
        } else {
            end = atLeast(4, Math.abs(year), out, sign(year, out, at));
        }
        end = pair('-', date.getMonthValue(), out, end);
        return pair('-', date.getDayOfMonth(), out, end);
    }

    public static int dateTime(long micros, int scale, byte[] out, int at) {
        int end = date(Math.floorDiv(micros, Value.MICROS_PER_DAY), out, at);
        out[end] = ' ';
        return time(Math.floorMod(micros, Value.MICROS_PER_DAY), scale, out, end + 1);
    }

    /** Digits of the second past {@code scale} are cut off. */
    public static int time(long micros, int scale, byte[] out, int at) {
        long seconds = Math.abs(micros) / Value.MICROS_PER_SECOND;
        int end = atLeast(2, seconds / 3600, out, sign(micros, out, at));
        int inHour = (int) (seconds % 3600);
        end = pair(':', inHour / 60, out, end);
        end = pair(':', inHour % 60, out, end);
        if (scale == 0) {
            return end;
        }
        long fraction = Math.abs(micros) % Value.MICROS_PER_SECOND;
        return fraction(fraction / POWERS_OF_TEN[MICRO_DIGITS - scale], scale, out, end);
    }

    private static int sign(long number, byte[] out, int at) {
        if (number >= 0) {
            return at;
        }
        out[at] = '-';
        return at + 1;
    }

    /** A separator and two digits. */
    private static int pair(char separator, int number, byte[] out, int at) {
        out[at] = (byte) separator;
        out[at + 1] = (byte) ('0' + number / 10);
        out[at + 2] = (byte) ('0' + number % 10);
        return at + 3;
    }

    private static int fraction(long number, int width, byte[] out, int at) {
        out[at] = '.';
        return exactly(width, number, out, at + 1);
    }

    private static int atLeast(int width, long number, byte[] out, int at) {
        return number < POWERS_OF_TEN[width] ? exactly(width, number, out, at) : integer(number, out, at);
    }

    private static int exactly(int width, long number, byte[] out, int at) {
        long rest = number;
        for (int i = at + width - 1; i >= at; i--) {
            out[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return at + width;
    }
}
