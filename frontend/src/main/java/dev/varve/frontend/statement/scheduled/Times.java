package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.TemporalText;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.userjob.Timetable;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.Statement;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Computes the expressions of a schedule. */
record Times(Planner planner) {
    /** MySQL's limit, in months or seconds. */
    private static final long LONGEST_PERIOD = 1_000_000_000;

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Timetables have whole seconds. */
    static Instant now(Request request) {
        return request.planning().now().truncatedTo(ChronoUnit.SECONDS);
    }

    /** With no start given, the first run is now, or with {@code waitsOnce} after one period. */
    Timetable of(WrittenSchedule written, boolean waitsOnce, Request request) {
        Timetable.Period every = written.every() == null ? null : period(written.every(), request);
        Instant starts = written.starts() != null
                ? time(written.starts(), every == null ? "AT" : "STARTS", request)
                : waitsOnce && every != null
                        ? every.after(now(request), request.planning().zone())
                        : now(request);
        Instant ends = written.ends() == null ? null : time(written.ends(), "ENDS", request);
        if (starts.isAfter(Timetable.LAST)) {
            throw badPeriod();
        } else if (ends != null && !ends.isAfter(starts)) {
            throw ErrorCode.EVENT_ENDS_BEFORE_START.error("ENDS is either invalid or before STARTS");
        }
        return new Timetable(starts, every, ends);
    }

    private Instant time(String expression, String clause, Request request) {
        String text = ValueText.of(value(expression, request));
        Value.DateTime time = TemporalText.dateTime(text, request.planning().zone());
        Instant moment = time == null
                ? null
                : time.toLocalDateTime().atZone(request.planning().zone()).toInstant();
        if (moment == null || moment.isBefore(Instant.EPOCH) || moment.isAfter(Timetable.LAST)) {
            throw ErrorCode.WRONG_VALUE.error("Incorrect " + clause + " value: '" + text + "'");
        }
        return moment.truncatedTo(ChronoUnit.SECONDS);
    }

    /** A text with fewer fields than its unit has lacks the largest. */
    private Timetable.Period period(WrittenSchedule.Every every, Request request) {
        List<Integer> sizes = every.unit().fields();
        Value value = value(sizes.size() == 1 ? "CAST((" + every.amount() + ") AS SIGNED)" : every.amount(), request);
        String text = ValueText.of(value).strip();
        List<BigInteger> fields = DIGITS.matcher(text)
                .results()
                .limit(sizes.size() + 1L)
                .map(field -> field.group().length() > 18
                        ? BigInteger.valueOf(Long.MAX_VALUE)
                        : new BigInteger(field.group()))
                .toList();
        if (value.isNull() || fields.size() > sizes.size()) {
            throw ErrorCode.WRONG_VALUE.error("Incorrect INTERVAL value: '" + text + "'");
        }
        BigInteger length = IntStream.range(0, fields.size())
                .mapToObj(
                        at -> fields.get(at).multiply(BigInteger.valueOf(sizes.get(sizes.size() - fields.size() + at))))
                .reduce(BigInteger.ZERO, BigInteger::add);

        if (text.startsWith("-") || length.signum() == 0 || length.compareTo(BigInteger.valueOf(LONGEST_PERIOD)) > 0) {
            throw badPeriod();
        }
        return new Timetable.Period(length.longValue(), every.unit());
    }

    private static VarveException badPeriod() {
        return ErrorCode.BAD_EVENT_INTERVAL.error("INTERVAL is either not positive or too big");
    }

    private Value value(String expression, Request request) {
        if (!(planner.parse("SELECT " + expression, false).next() instanceof Statement.Select select)) {
            throw VarveException.notSupported("assignments and hints in a schedule");
        }
        Planning planning = request.planning();
        return planning.rowsOf(planner.plan(select.query(), planning, OptionalLong.empty())
                        .complete(planning::evaluate))
                .get(0)
                .get(0);
    }
}
