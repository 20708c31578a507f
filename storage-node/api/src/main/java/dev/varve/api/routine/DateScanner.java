package dev.varve.api.routine;

import dev.varve.api.type.Value;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** STR_TO_DATE. As in MySQL, the text may stop early or run on, and what does not make a whole, valid date is NULL. */
final class DateScanner {
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(Month::name).toList();
    private static final List<String> DAYS =
            Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList();
    private static final int ABSENT = -1;

    private final String text;
    private int at;
    private boolean failed;
    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int micros;
    private int dayOfYear;
    private int weekday = ABSENT;
    private int week = ABSENT;
    private int weekYear = ABSENT;
    private char weekSpecifier;
    private char weekYearSpecifier;
    private boolean twelveHours;
    private boolean afternoon;

    private DateScanner(String text, String format) {
        this.text = text;
        String spelled = format.replace("%T", "%H:%i:%s").replace("%r", "%h:%i:%s %p");
        for (int i = 0; i < spelled.length() && !failed; i++) {
            skip(Character::isWhitespace);
            if (at == text.length()) {
                break;
            } else if (spelled.charAt(i) == '%' && i + 1 < spelled.length()) {
                read(spelled.charAt(++i));
            } else if (!Character.isWhitespace(spelled.charAt(i))) {
                failed = text.charAt(at++) != spelled.charAt(i);
            }
        }
        if (twelveHours) {
            failed |= hour < 1 || hour > 12;
            hour = hour % 12 + (afternoon ? 12 : 0);
        }
    }

    /** Takes the text and the format, and gives microseconds since 1970. */
    static @Nullable Long moment(Operands in) {
        DateScanner scanned = new DateScanner(in.text(0), in.text(1));
        Long time = scanned.time();
        try {
            LocalDate date = time == null ? null : scanned.date();
            return time == null || date == null || date.getYear() < 0 || date.getYear() > 9999
                    ? null
                    : date.toEpochDay() * Value.MICROS_PER_DAY + time;
        } catch (DateTimeException notInCalendar) {
            return null;
        }
    }

    static @Nullable Long timeOfDay(Operands in) {
        return new DateScanner(in.text(0), in.text(1)).time();
    }

    private @Nullable Long time() {
        return failed || hour > 23 || minute > 59 || second > 59
                ? null
                : (hour * 3600L + minute * 60L + second) * Value.MICROS_PER_SECOND + micros;
    }

    private @Nullable LocalDate date() {
        if (week == ABSENT || weekday == ABSENT) {
            return dayOfYear > 0 ? LocalDate.of(year, 1, 1).plusDays(dayOfYear - 1) : LocalDate.of(year, month, day);
        }
        boolean ownYear = weekSpecifier == 'V' || weekSpecifier == 'v';
        if (weekYearSpecifier != (weekSpecifier == 'V' ? 'X' : weekSpecifier == 'v' ? 'x' : 0)) {
            return null;
        }
        boolean sunday = Character.isUpperCase(weekSpecifier);
        LocalDate inFirstWeek = LocalDate.of(ownYear ? weekYear : year, 1, sunday ? 7 : 4);
        int known = inFirstWeek.getDayOfWeek().getValue();
        return inFirstWeek.plusWeeks(week - 1).plusDays(sunday ? weekday % 7 - known % 7 : weekday - known);
    }

    private void read(char specifier) {
        int start = at;
        switch (specifier) {
            case 'Y', 'y' -> {
                year = number(specifier == 'Y' ? 4 : 2);
                year += at - start > 2 ? 0 : year < 70 ? 2000 : 1900;
            }
            case 'm', 'c' -> month = number(2);
            case 'M', 'b' -> month = named(MONTHS, specifier == 'b');
            case 'd', 'e' -> day = number(2);
            case 'D' -> {
                day = number(2);
                at = Math.min(at + "th".length(), text.length());
            }
            case 'j' -> dayOfYear = number(3);
            case 'H', 'k', 'h', 'I', 'l' -> {
                hour = number(2);
                twelveHours |= specifier != 'H' && specifier != 'k';
            }
            case 'i' -> minute = number(2);
            case 's', 'S' -> second = number(2);
            case 'f' -> micros = number(6) * (int) Math.pow(10, 6 - (at - start));
            case 'p' -> {
                afternoon = text.regionMatches(true, at, "PM", 0, 2);
                failed = !twelveHours || !(afternoon || text.regionMatches(true, at, "AM", 0, 2));
                at += 2;
            }
            case 'W', 'a' -> weekday = named(DAYS, specifier == 'a');
            case 'w' -> {
                int fromSunday = number(1);
                failed |= fromSunday > 6;
                weekday = fromSunday == 0 ? 7 : fromSunday;
            }
            case 'U', 'u', 'V', 'v' -> {
                week = number(2);
                weekSpecifier = specifier;
                failed |= week > 53 || (week == 0 && Character.toUpperCase(specifier) == 'V');
            }
            case 'X', 'x' -> {
                weekYear = number(4);
                weekYearSpecifier = specifier;
            }
            case '.' -> skip(c -> c > ' ' && c <= '~' && !Character.isLetterOrDigit(c));
            case '@' -> skip(Character::isLetter);
            case '#' -> skip(Character::isDigit);
            default -> failed = true;
        }
    }

    private int number(int mostDigits) {
        int start = at;
        skip(c -> at - start < mostDigits && c >= '0' && c <= '9');
        failed |= at == start;
        return at == start ? 0 : Integer.parseInt(text, start, at, 10);
    }

    /** The place, from 1, of the only name that starts with the next word. */
    private int named(List<String> names, boolean abbreviated) {
        int start = at;
        skip(Character::isLetter);
        String word = text.substring(start, at).toUpperCase(Locale.ROOT);
        List<String> found =
                names.stream().filter(name -> name.startsWith(word)).toList();
        failed |= found.size() != 1 || (abbreviated && word.length() > 3);
        return failed ? 0 : names.indexOf(found.get(0)) + 1;
    }

    private void skip(IntPredicate wanted) {
        while (at < text.length() && wanted.test(text.charAt(at))) {
            at++;
        }
    }
}
