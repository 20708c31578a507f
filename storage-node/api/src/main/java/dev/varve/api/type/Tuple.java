package dev.varve.api.type;

import java.util.Collections;
import java.util.List;

/** The values of several columns, compared left to right. */
public record Tuple(List<Value> values) implements Comparable<Tuple> {
    public Tuple {
        values = List.copyOf(values);
    }

    public static Tuple of(Value... values) {
        return new Tuple(List.of(values));
    }

    /** The least tuple: all NULL. As a range's lower bound it is MINVALUE. */
    public static Tuple least(int size) {
        return new Tuple(Collections.nCopies(size, Value.NULL));
    }

    public Value get(int index) {
        return values.get(index);
    }

    public int size() {
        return values.size();
    }

    @Override
    public int compareTo(Tuple other) {
        int shared = Math.min(size(), other.size());
        for (int i = 0; i < shared; i++) {
            int order = get(i).compareTo(other.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(size(), other.size());
    }
}
