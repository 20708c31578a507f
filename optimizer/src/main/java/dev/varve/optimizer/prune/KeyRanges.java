package dev.varve.optimizer.prune;

import dev.varve.api.type.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A union of ranges, which tells in logarithmic time whether a domain shares a value with it. NULL is in none. */
final class KeyRanges implements Predicate<Domain> {
    private record Range(Value low, Value high) {}

    /** The high end of each range by its low end. They do not overlap. */
    private final NavigableMap<Value, Value> ranges = new TreeMap<>();

    private KeyRanges(List<Range> parts) {
        parts.sort(Comparator.comparing(Range::low));
        for (Range part : parts) {
            Map.Entry<Value, Value> last = ranges.lastEntry();
            if (last == null || last.getValue().compareTo(part.low()) < 0) {
                ranges.put(part.low(), part.high());
            } else if (last.getValue().compareTo(part.high()) < 0) {
                ranges.put(last.getKey(), part.high());
            }
        }
    }

    /** A test of whether a domain may share a value with any of these. */
    static Predicate<Domain> of(List<Domain> domains) {
        List<Range> parts = new ArrayList<>();
        for (Domain domain : domains) {
            Value low = domain.low();
            Value high = domain.high();
            if (low != null && high != null) {
                parts.add(new Range(low, high));
            } else if (domain.mayBeValue()) {
                return Domain::mayBeValue;
            }
        }
        return new KeyRanges(parts);
    }

    @Override
    public boolean test(Domain domain) {
        Value low = domain.low();
        Value high = domain.high();
        Map.Entry<Value, Value> nearest = high == null ? ranges.lastEntry() : ranges.floorEntry(high);
        return domain.mayBeValue()
                && nearest != null
                && (low == null || nearest.getValue().compareTo(low) >= 0);
    }
}
