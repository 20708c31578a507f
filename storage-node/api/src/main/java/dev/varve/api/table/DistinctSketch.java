package dev.varve.api.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;

/**
 * An immutable, mergeable estimate of how many distinct values a column holds: an UltraLogLog of 256 bytes, with a
 * standard error near 5%. Sketches are stored, so {@link #hash} is part of the stored format.
 */
public record DistinctSketch(ByteString state) {
    private static final int PRECISION = 8;

    public static final DistinctSketch EMPTY = new Builder().build();

    /** Collects values and other sketches. */
    public static final class Builder {
        private final UltraLogLog sketch = UltraLogLog.create(PRECISION);

        /** Adds a value that is not NULL. */
        public Builder add(Value value) {
            return addHash(hash(value));
        }

        /** Adds what {@link #hash} gives for a value. */
        public Builder addHash(long hash) {
            sketch.add(hash);
            return this;
        }

        public Builder add(DistinctSketch other) {
            sketch.add(UltraLogLog.wrap(other.state.toArray()));
            return this;
        }

        public DistinctSketch build() {
            return new DistinctSketch(ByteString.wrap(sketch.getState().clone()));
        }
    }

    public DistinctSketch union(DistinctSketch other) {
        return new Builder().add(this).add(other).build();
    }

    public double estimate() {
        return UltraLogLog.wrap(state.toArray()).getDistinctCountEstimate();
    }

    public static long hash(Value value) {
        if (value instanceof Value.Int number) {
            return hash(number.value());
        } else if (value instanceof Value.DateTime time) {
            return hash(time.micros());
        } else if (value instanceof Value.Date date) {
            return hash(date.epochDay());
        } else if (value instanceof Value.Time time) {
            return hash(time.micros());
        } else if (value instanceof Value.Real real) {
            return hash(Double.doubleToLongBits(real.value()));
        } else if (value instanceof Value.Decimal number) {
            return hash(number.value().unscaledValue().longValue());
        }
        return hash(
                value instanceof Value.Bytes bytes
                        ? bytes.value().toArray()
                        : ValueText.of(value).getBytes(UTF_8));
    }

    /** For integers, the low 64 bits of unscaled decimals, days, microseconds and the bits of doubles. */
    public static long hash(long bits) {
        return Hashing.komihash5_0().hashLongToLong(bits);
    }

    /** For text, as UTF-8, and binary strings. */
    public static long hash(byte[] bytes) {
        return hash(bytes, 0, bytes.length);
    }

    public static long hash(byte[] bytes, int from, int to) {
        return Hashing.komihash5_0().hashBytesToLong(bytes, from, to - from);
    }
}
