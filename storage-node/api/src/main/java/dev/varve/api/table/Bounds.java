package dev.varve.api.table;

import dev.varve.api.type.Tuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of the partition columns that a partition holds. */
public sealed interface Bounds {
    boolean contains(Tuple values);

    /** The single partition of an unpartitioned table. */
    record Whole() implements Bounds {
        @Override
        public boolean contains(Tuple values) {
            return true;
        }
    }

    /**
     * From {@code lower}, included, to {@code upper}, left out. NULL in a bound is MINVALUE; a null upper bound is MAXVALUE.
     */
    record Range(Tuple lower, @Nullable Tuple upper) implements Bounds {
        @Override
        public boolean contains(Tuple values) {
            return lower.compareTo(values) <= 0 && endsAfter(values);
        }

        public boolean endsAfter(Tuple values) {
            return upper == null || upper.compareTo(values) > 0;
        }

        public boolean overlaps(Range other) {
            return endsAfter(other.lower) && other.endsAfter(lower);
        }

        public boolean encloses(Range other) {
            return lower.compareTo(other.lower) <= 0
                    && (upper == null || (other.upper != null && upper.compareTo(other.upper) >= 0));
        }
    }

    record Listed(List<Tuple> tuples) implements Bounds {
        public Listed {
            tuples = List.copyOf(tuples);
        }

        @Override
        public boolean contains(Tuple values) {
            return tuples.contains(values);
        }
    }
}
