package dev.varve.optimizer.function;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StatementClock;
import dev.varve.optimizer.rex.Temporals;
import dev.varve.optimizer.rex.Types;
import java.time.DateTimeException;
import java.time.ZoneId;
import org.apache.calcite.rex.RexNode;

/** The statement's time, Unix time and time zones. */
final class ClockFunctions {
    /** MySQL's Unix time ends on 3001-01-18. */
    private static final long END_OF_UNIX_TIME = 32_536_771_200L;

    private static final String IN_UNIX_TIME =
            "(epoch_us($0) BETWEEN 1000000 AND " + (END_OF_UNIX_TIME * Value.MICROS_PER_SECOND - 1) + ")";

    private ClockFunctions() {}

    static void declare(Functions all) {
        all.scalar(
                "NOW, CURRENT_TIMESTAMP, LOCALTIME, LOCALTIMESTAMP, SYSDATE",
                "[digits]",
                call -> now(call, StatementClock.LOCAL));
        all.scalar("UTC_TIMESTAMP", "[digits]", call -> now(call, StatementClock.UTC));
        all.scalar("CURDATE, CURRENT_DATE", "", call -> Temporals.date(StatementClock.LOCAL.now()));
        all.scalar("UTC_DATE", "", call -> Temporals.date(StatementClock.UTC.now()));
        all.scalar("CURTIME, CURRENT_TIME", "[digits]", call -> Temporals.time(now(call, StatementClock.LOCAL)));
        all.scalar("UTC_TIME", "[digits]", call -> Temporals.time(now(call, StatementClock.UTC)));
        all.scalar("UNIX_TIMESTAMP", "[datetime]", ClockFunctions::toUnixTime);
        all.scalar("FROM_UNIXTIME", "seconds, [format]", ClockFunctions::fromUnixTime);
        all.scalar("CONVERT_TZ", "datetime, from, to", ClockFunctions::convert)
                .note("The zones are constants: offsets, or names such as `'Europe/Oslo'`.");
    }

    private static RexNode now(Arguments call, StatementClock clock) {
        long scale = call.constantInteger(0, 0);
        if (scale < 0 || scale > Types.MAX_TIME_SCALE) {
            throw ErrorCode.PRECISION_TOO_BIG.error(
                    "Too-big precision " + scale + " specified for '" + call.name() + "'. Maximum is 6.");
        }
        return Temporals.truncated(clock.now(), (int) scale);
    }

    private static RexNode toUnixTime(Arguments call) {
        RexNode utc = call.size() == 0
                ? now(call, StatementClock.UTC)
                : Temporals.toUtc(
                        call.get(0, Parameter.DATETIME), call.context().zone());
        int scale = Rex.type(utc).scale();
        String micros = "CASE WHEN NOT " + IN_UNIX_TIME + " THEN 0 ELSE epoch_us($0) END";
        return scale == 0
                ? call.sql(DataType.BIGINT, micros + " // 1000000", utc)
                : call.sql(Types.decimal(12, scale), "CAST(" + micros + " AS DECIMAL(19,0)) * 0.000001", utc);
    }

    private static RexNode fromUnixTime(Arguments call) {
        int scale = Temporals.scale(call.type(0));
        RexNode utc = call.sql(
                DataType.datetime(scale),
                "CASE WHEN $0 >= 0 AND $0 < " + END_OF_UNIX_TIME
                        + " THEN make_timestamp(CAST($0 * 1000000 AS BIGINT)) END",
                Numbers.decimal(call.get(0), Types.decimal(20, scale)));
        RexNode local = Temporals.fromUtc(utc, call.context().zone());
        return call.size() == 1 ? local : DateFormats.format(local, call.get(1));
    }

    private static RexNode convert(Arguments call) {
        RexNode time = call.get(0, Parameter.DATETIME);
        try {
            RexNode utc = Temporals.toUtc(time, zone(call, 1));
            return call.sql(
                    Rex.type(time),
                    "CASE WHEN " + IN_UNIX_TIME + " THEN $1 ELSE $2 END",
                    utc,
                    Temporals.fromUtc(utc, zone(call, 2)),
                    time);
        } catch (DateTimeException unknownZone) {
            return Rex.constant(Value.NULL, Rex.type(time));
        }
    }

    private static ZoneId zone(Arguments call, int index) {
        String name = call.constantText(index);
        if (name.equalsIgnoreCase("SYSTEM")) {
            return ZoneId.of(
                    ValueText.of(call.context()
                            .session()
                            .systemVariable("system_time_zone", true)
                            .value()),
                    ZoneId.SHORT_IDS);
        }
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElse(name.replaceFirst("^([+-])(\\d:)", "$10$2")));
    }
}
