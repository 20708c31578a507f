package dev.varve.api.routine;

import dev.varve.api.type.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Time zones, as CONVERT_TZ names and applies them. */
public final class Zones {

    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d\\d?):([0-5]?\\d)");
    private static final int MOST_MINUTES = 14 * 60;
    private static final Map<String, String> NAMES = Stream.concat(
                    ZoneId.getAvailableZoneIds().stream(), Stream.of("EST", "MST", "HST"))
            .distinct()
            .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

    private Zones() {}

    /** An offset, or a name in any case. Null if there is no such zone. */
    public static @Nullable ZoneId named(String name) {
        Matcher offset = OFFSET.matcher(name);
        if (!offset.matches()) {
            String id = NAMES.get(name.toLowerCase(Locale.ROOT));
            return id == null ? null : ZoneId.of(id, ZoneId.SHORT_IDS);
        }
        int minutes = (Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3)))
                * (offset.group(1).equals("-") ? -1 : 1);
        return minutes > MOST_MINUTES || minutes <= -MOST_MINUTES ? null : ZoneOffset.ofTotalSeconds(minutes * 60);
    }

    /** A time that a change of the clocks skips is the moment of the change, and one that it repeats is the first. */
    private static Instant instant(LocalDateTime local, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isGap()
                ? change.getInstant().plusNanos(local.get(ChronoField.NANO_OF_SECOND))
                : local.atZone(zone).toInstant();
    }

    /** Takes microseconds since 1970, the zone that they are in and the zone wanted. */
    static @Nullable Long convert(Operands in) {
        ZoneId from = named(in.text(1));
        ZoneId to = named(in.text(2));
        return from == null || to == null
                ? null
                : Value.of(LocalDateTime.ofInstant(
                                instant(new Value.DateTime(in.integer(0)).toLocalDateTime(), from), to))
                        .micros();
    }
}
