package dev.varve.frontend.retention;

import dev.varve.api.table.Bounds;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.frontend.partition.Periods;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Predicate;

/** A table's rule for dropping partitions. Rules only choose; a pass does the dropping. */
public sealed interface Rule
        permits Rule.LiveNumber, Rule.RetentionCount, Rule.TimeToLive, Rule.Condition, DynamicRule {
    /** The partitions that have expired at the context's time. */
    List<Partition> expired(Table table, Planner planner, PlanContext context);

    /** StarRocks' partition_live_number: of the partitions that have begun, the newest stay. */
    record LiveNumber(int count) implements Rule {
        @Override
        public List<Partition> expired(Table table, Planner planner, PlanContext context) {
            boolean timed = Periods.apply(table.definition());
            Tuple now = bound(now(context));
            return allButLast(
                    count, matching(table, range -> !timed || range.lower().compareTo(now) <= 0));
        }
    }

    /** Doris' partition.retention_count: of the partitions that have ended, the newest stay. */
    record RetentionCount(int count) implements Rule {
        @Override
        public List<Partition> expired(Table table, Planner planner, PlanContext context) {
            return allButLast(count, endedBy(now(context), table));
        }
    }

    /** StarRocks' partition_ttl. */
    record TimeToLive(int count, CalendarUnit unit) implements Rule {
        @Override
        public List<Partition> expired(Table table, Planner planner, PlanContext context) {
            return endedBy(shifted(now(context), unit, -count), table);
        }
    }

    /** StarRocks' partition_retention_condition. */
    record Condition(String text) implements Rule {
        @Override
        public List<Partition> expired(Table table, Planner planner, PlanContext context) {
            return planner.partitionsFailing(text, table, context);
        }
    }

    /** The partitions whose upper bound is at or before a time. A time before the year 0000 has none. */
    static List<Partition> endedBy(LocalDateTime time, Table table) {
        return time.isBefore(Periods.FIRST) ? List.of() : matching(table, range -> !range.endsAfter(bound(time)));
    }

    /** A time some units away. Far offsets are shortened to ones that still leave the years 0000 to 9999. */
    static LocalDateTime shifted(LocalDateTime time, CalendarUnit unit, long count) {
        long farthest = unit.compareTo(CalendarUnit.MONTH) >= 0 ? 200_000 : Integer.MAX_VALUE;
        return unit.plus(time, Math.max(-farthest, Math.min(farthest, count)));
    }

    private static LocalDateTime now(PlanContext context) {
        return LocalDateTime.ofInstant(context.now(), context.zone());
    }

    private static Tuple bound(LocalDateTime time) {
        return Tuple.of(Value.of(time));
    }

    private static List<Partition> matching(Table table, Predicate<Bounds.Range> test) {
        return table.partitions()
                .index()
                .ascending()
                .map(table.partitions()::get)
                .takeWhile(partition -> test.test((Bounds.Range) partition.bounds()))
                .toList();
    }

    private static List<Partition> allButLast(int count, List<Partition> ascending) {
        return ascending.subList(0, Math.max(0, ascending.size() - count));
    }
}
