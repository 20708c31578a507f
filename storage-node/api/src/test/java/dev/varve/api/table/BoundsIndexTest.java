package dev.varve.api.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundsIndexTest {
    private static Tuple at(long value) {
        return Tuple.of(Value.of(value));
    }

    @Test
    void agreesWithASearchOfAllRanges() {
        Random random = new Random(1);
        List<Bounds.Range> ranges = new ArrayList<>();
        BoundsIndex<Bounds.Range> index = BoundsIndex.empty();
        for (int step = 0; step < 2000; step++) {
            long lower = random.nextInt(100);
            Bounds.Range range = new Bounds.Range(
                    lower == 0 ? Tuple.least(1) : at(lower), lower > 95 ? null : at(lower + 1 + random.nextInt(9)));
            BoundsIndex.Entry<Bounds.Range> overlap = index.overlapping(range);
            if (overlap == null) {
                assertThat(ranges).noneMatch(range::overlaps);
                ranges.add(range);
                index = index.plus(range, range);
            } else {
                assertThat(overlap.owner().overlaps(range)).isTrue();
                assertThat(ranges.remove(overlap.owner())).isTrue();
                index = index.minus(overlap.bounds());
            }
            Tuple probe = step % 10 == 0 ? Tuple.least(1) : at(random.nextInt(110));
            assertThat(Optional.ofNullable(index.find(probe)).map(BoundsIndex.Entry::owner))
                    .isEqualTo(
                            ranges.stream().filter(each -> each.contains(probe)).findFirst());
        }
        ranges.sort(Comparator.comparing(Bounds.Range::lower));
        assertThat(index.ascending()).containsExactlyElementsOf(ranges);
    }

    @Test
    void findsListedValuesAndLeavesItsPredecessorAlone() {
        BoundsIndex<String> first = BoundsIndex.<String>empty().plus(new Bounds.Listed(List.of(at(1), at(5))), "odd");
        BoundsIndex<String> second = first.plus(new Bounds.Listed(List.of(at(2), Tuple.least(1))), "other");
        assertThat(second.find(at(5)).owner()).isEqualTo("odd");
        assertThat(second.find(Tuple.least(1)).owner()).isEqualTo("other");
        assertThat(second.find(at(3))).isNull();
        assertThat(second.descending()).containsExactly("odd", "other");
        assertThat(first.find(at(2))).isNull();
    }

    @Test
    void findsOneAmongThousandsWithFewTests() {
        BoundsIndex<Integer> index = BoundsIndex.empty();
        for (int i = 0; i < 5000; i++) {
            int value = i * 7 % 5000;
            index = index.plus(new Bounds.Listed(List.of(Tuple.of(Value.of(value)))), value);
        }
        index = index.minus(new Bounds.Listed(List.of(Tuple.of(Value.of(0)))));
        AtomicInteger tests = new AtomicInteger();
        Set<Integer> found =
                index.candidates(stretch -> tests.incrementAndGet() > 0 && stretch.contains(Tuple.of(Value.of(1234))));
        assertThat(found).contains(1234).hasSizeLessThan(5);
        assertThat(tests).hasValueLessThan(30);
        assertThat(List.copyOf(index.candidates(stretch -> true)))
                .isEqualTo(IntStream.range(1, 5000).boxed().toList());
    }
}
