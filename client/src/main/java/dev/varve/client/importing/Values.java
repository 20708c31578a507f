package dev.varve.client.importing;

import dev.varve.client.LoadLine;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some columns' values as a load takes them, compared by their bytes. */
final class Values {
    private static final int OVERHEAD = 24;

    private final byte[] @Nullable [] values;

    Values(byte[] @Nullable [] values) {
        this.values = values;
    }

    byte @Nullable [] get(int place) {
        return values[place];
    }

    Values only(List<Integer> places) {
        return new Values(places.stream().map(place -> values[place]).toArray(byte[][]::new));
    }

    Values with(List<Integer> places, Values others) {
        Values changed = new Values(values.clone());
        for (int i = 0; i < places.size(); i++) {
            changed.values[places.get(i)] = others.get(i);
        }
        return changed;
    }

    boolean hasNull() {
        return Arrays.stream(values).anyMatch(Objects::isNull);
    }

    /** About how many bytes of memory it takes. */
    long weight() {
        long weight = 4L * OVERHEAD;
        for (byte[] value : values) {
            weight += OVERHEAD + (value == null ? 0 : value.length);
        }
        return weight;
    }

    void addTo(LoadLine line, boolean endsLine) {
        for (int i = 0; i < values.length; i++) {
            line.add(values[i], endsLine && i == values.length - 1);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Values that && Arrays.deepEquals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values);
    }
}
