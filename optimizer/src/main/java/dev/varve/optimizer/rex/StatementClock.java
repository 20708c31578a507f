package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/**
 * The time at which a statement began. Plans are cached, so their SQL holds only a mark for it, filled in at each
 * execution. A mark starts with NUL, which {@link SqlText} never prints.
 */
public enum StatementClock {
    LOCAL,
    UTC;

    private static final String ZONE_MARK = "\0ZONE";

    /** The id of the session's time zone. */
    static RexNode zone() {
        return Rex.call("TIME_ZONE", DataType.TEXT, ZONE_MARK);
    }

    public RexNode now() {
        return Rex.call(this + "_NOW", DataType.datetime(6), mark());
    }

    /** The value of a call that {@link #now} made; empty for any other expression. */
    public static Optional<Value> read(RexNode node, Instant now, ZoneId zone) {
        return Rex.isCall(node, "LOCAL_NOW") || Rex.isCall(node, "UTC_NOW")
                ? Optional.of(
                        Value.of(LocalDateTime.ofInstant(now, Rex.isCall(node, "UTC_NOW") ? ZoneOffset.UTC : zone)))
                : Optional.empty();
    }

    public static boolean isReadBy(String sql) {
        return sql.contains(LOCAL.mark()) || sql.contains(UTC.mark());
    }

    public static String fill(String sql, Instant now, ZoneId zone) {
        return sql.indexOf('\0') < 0
                ? sql
                : UTC.replace(
                        LOCAL.replace(sql.replace(ZONE_MARK, SqlText.string(zone.getId())), now, zone),
                        now,
                        ZoneOffset.UTC);
    }

    private String replace(String sql, Instant now, ZoneId zone) {
        return sql.replace(mark(), SqlText.typed(Value.of(LocalDateTime.ofInstant(now, zone)), DataType.datetime(6)));
    }

    private String mark() {
        return "\0" + name();
    }
}
