package dev.varve.frontend.write.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.VarveException;
import dev.varve.api.type.Layout;
import dev.varve.api.type.Words;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One record of a file, as bytes. A reader fills the same one again and again, so a load allocates nothing for each value. */
final class Fields {
    /** ABSENT is a key that a JSON object lacks. */
    enum Kind {
        TEXT,
        NULL,
        ABSENT
    }

    /** A date counts days, a timestamp microseconds and an integer steps of its scale. A floating-point number is its bits as a double. */
    record Unit(Layout.Form form, int scale) {
        String spell(long amount) {
            return switch (form) {
                case DATE -> LocalDate.ofEpochDay(amount).toString();
                case TIMESTAMP ->
                    TIME.format(LocalDateTime.ofInstant(Instant.EPOCH.plus(amount, ChronoUnit.MICROS), ZoneOffset.UTC));
                case FLOAT -> Float.toString((float) Double.longBitsToDouble(amount));
                case DOUBLE -> Double.toString(Double.longBitsToDouble(amount));
                default -> BigDecimal.valueOf(amount, scale).toPlainString();
            };
        }
    }

    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT);

    private final Kind[] kinds;

    private final int[] starts;
    private final int[] ends;

    /** For a field that came as a number and not as its text, what the number counts. */
    private final @Nullable Unit[] units;

    private final long[] amounts;
    /** The fields that JSON gave as numbers. */
    private final boolean[] numbers;

    private byte[] bytes = new byte[0];
    private int count;
    private int used;
    private boolean ascii;
    private long line;
    private @Nullable VarveException flaw;

    /** Fields past the expected number are only counted. */
    Fields(int expected) {
        kinds = new Kind[expected];
        starts = new int[expected];
        ends = new int[expected];
        units = new Unit[expected];
        amounts = new long[expected];
        numbers = new boolean[expected];
    }

    void begin(long firstLine) {
        line = firstLine;
        count = 0;
        used = 0;
        ascii = true;
        flaw = null;
    }

    void moveTo(long otherLine) {
        line = otherLine;
    }

    /** Makes it a record that could not be read, whatever fields it has. */
    void reject(VarveException reason) {
        flaw = reason;
    }

    @Nullable
    VarveException flaw() {
        return flaw;
    }

    /** Stops counting one field past those that are expected. */
    void dropExtra() {
        count--;
    }

    /** The buffer, with room for some bytes from {@link #used} on. */
    byte[] room(int more) {
        if (used + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(used() + more, 2 * bytes.length));
        }
        return bytes;
    }

    int used() {
        return used;
    }

    /** Ends a field whose bytes have been put in the buffer. {@code bits} is all of them, joined by OR. */
    void add(Kind kind, int length, int bits) {
        if (count < kinds.length) {
            // Storing a reference costs the garbage collector's barrier, and the kind seldom changes.
            if (kinds[count] != kind) {
                kinds[count] = kind;
            }
            starts[count] = used;
            used += length;
            ends[count] = used;
            if (units[count] != null) {
                units[count] = null;
            }
        }
        ascii &= (bits & 0x80) == 0;
        count++;
    }

    void add(Kind kind) {
        add(kind, 0, 0);
    }

    void add(byte[] text) {
        add(text, 0, text.length);
    }

    void add(byte[] text, int from, int to) {
        System.arraycopy(text, from, room(to - from), used, to - from);
        add(Kind.TEXT, to - from, Words.isAscii(text, from, to) ? 0 : -1);
    }

    /** A field of the kind TEXT, which is spelled only if its text is needed. */
    @SuppressWarnings("ReferenceEquality") // Only a shortcut.
    void add(Unit unit, long amount) {
        if (count < kinds.length) {
            if (kinds[count] != Kind.TEXT || units[count] != unit) {
                kinds[count] = Kind.TEXT;
                units[count] = unit;
            }
            amounts[count] = amount;
        }
        count++;
    }

    /** Makes the next fields lie in a buffer of the reader's own, which must then not be asked for {@link #room}. */
    void pointInto(byte[] buffer, boolean allAscii) {
        if (bytes != buffer) {
            bytes = buffer;
        }
        ascii = allAscii;
    }

    /** A field in the buffer that {@link #pointInto} named. */
    void addAt(Kind kind, int from, int to) {
        if (count < kinds.length) {
            if (kinds[count] != kind) {
                kinds[count] = kind;
            }
            starts[count] = from;
            ends[count] = to;
            used += to - from;
        }
        count++;
    }

    /** Null unless the field is a number that has not been spelled. */
    @Nullable
    Unit unit(int field) {
        return units[field];
    }

    long amount(int field) {
        return amounts[field];
    }

    /** Gives a field its bytes, if it came as a number. */
    void spell(int field) {
        Unit unit = units[field];
        if (unit != null) {
            byte[] text = unit.spell(amounts[field]).getBytes(UTF_8);
            System.arraycopy(text, 0, room(text.length), used, text.length);
            starts[field] = used;
            used += text.length;
            ends[field] = used;
            units[field] = null;
        }
    }

    /** Says whether the last field was written as a number. */
    void setNumber(boolean number) {
        numbers[count - 1] = number;
    }

    /** For a field of the kind TEXT. */
    boolean isNumber(int field) {
        return numbers[field];
    }

    int expected() {
        return kinds.length;
    }

    int count() {
        return count;
    }

    /** Where the record starts in its file, from 1. */
    long line() {
        return line;
    }

    Kind kind(int field) {
        return kinds[field];
    }

    boolean isAscii(int field) {
        return ascii || Words.isAscii(bytes, start(field), end(field));
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    String text(int field) {
        spell(field);
        return new String(bytes, start(field), end(field) - start(field), UTF_8);
    }

    Fields copy() {
        Fields copy = new Fields(kinds.length);
        copy.begin(line);
        copy.room(used);
        for (int field = 0; field < count; field++) {
            spell(field);
            if (kinds[field] == Kind.TEXT) {
                copy.add(bytes, starts[field], ends[field]);
            } else {
                copy.add(kinds[field]);
            }
        }
        System.arraycopy(numbers, 0, copy.numbers, 0, numbers.length);
        return copy;
    }
}
