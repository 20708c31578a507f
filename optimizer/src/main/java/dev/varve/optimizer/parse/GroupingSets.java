package dev.varve.optimizer.parse;

import dev.varve.api.ErrorCode;
import java.util.List;
import java.util.stream.IntStream;

/** Spells out the sets of keys that ROLLUP, CUBE and GROUPING SETS group by. */
final class GroupingSets {
    private static final int MOST_CUBE_KEYS = 8;
    private static final int MOST_SETS = 1 << MOST_CUBE_KEYS;

    private GroupingSets() {}

    static Syntax rollup(List<Syntax> keys) {
        checkCount(keys.size() + 1);
        return new Syntax.GroupingSets(
                keys,
                IntStream.rangeClosed(0, keys.size())
                        .mapToObj(kept -> IntStream.range(0, kept).boxed().toList())
                        .toList());
    }

    static Syntax cube(List<Syntax> keys) {
        checkCount(1 << Math.min(keys.size(), MOST_CUBE_KEYS + 1));
        return new Syntax.GroupingSets(
                keys,
                IntStream.range(0, 1 << keys.size())
                        .mapToObj(bits -> IntStream.range(0, keys.size())
                                .filter(key -> (bits >> key & 1) == 1)
                                .boxed()
                                .toList())
                        .toList());
    }

    static Syntax listed(List<List<Syntax>> sets) {
        checkCount(sets.size());
        List<Syntax> keys = sets.stream().flatMap(List::stream).distinct().toList();
        return new Syntax.GroupingSets(
                keys,
                sets.stream()
                        .map(set -> set.stream().map(keys::indexOf).toList())
                        .toList());
    }

    private static void checkCount(int sets) {
        if (sets > MOST_SETS) {
            throw ErrorCode.TOO_DEEP.error("Too many grouping sets: the limit is " + MOST_SETS);
        }
    }
}
