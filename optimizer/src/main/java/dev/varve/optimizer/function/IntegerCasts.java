package dev.varve.optimizer.function;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Texts;
import dev.varve.optimizer.rex.Types;
import org.apache.calcite.rex.RexNode;

/** CAST to the integer types that MySQL's CAST lacks. They mean what they do in Doris and StarRocks, where nothing rounds. */
final class IntegerCasts {
    private IntegerCasts() {}

    static void declare(Functions all) {
        all.syntax("CAST", "value AS TINYINT, SMALLINT, INT, BIGINT or LARGEINT")
                .fromDoris(
                        "a fraction is cut off. NULL if the value does not fit, or is text other than a number without an exponent.");
        all.operator("CAST AS INTEGER", 2, 2, call -> cast(call.get(0), TypeKind.valueOf(call.constantText(1))));
    }

    private static RexNode cast(RexNode value, TypeKind kind) {
        DataType source = Rex.type(value);
        boolean large = kind == TypeKind.LARGEINT;
        int bits = DataType.of(kind).bits();
        if (source.kind().isInteger() && source.bits() + (source.unsigned() ? 1 : 0) <= bits) {
            return large ? Numbers.whole(value) : Numbers.integer(value);
        }
        RexNode whole =
                source.kind().isNumeric() || Types.isTemporal(source) || source.flavor() instanceof Flavor.Enumerated
                        ? Rex.call(
                                "TRUNCATE",
                                Types.LARGEINT,
                                "TRY_CAST(trunc($0) AS HUGEINT)",
                                Numbers.unrounded(Numbers.number(value)))
                        : Rex.call(
                                "WHOLE_PART",
                                Types.LARGEINT,
                                "CASE WHEN regexp_full_match($0, '\\s*[+-]?(?:\\d+\\.?\\d*|\\.\\d+)\\s*') THEN TRY_CAST(coalesce(nullif(regexp_extract($0, '^\\s*([+-]?\\d+)', 1), ''), '0') AS HUGEINT) END",
                                source.kind() == TypeKind.JSON ? JsonGetters.numeral(value) : Texts.text(value));
        long greatest = Long.MAX_VALUE >> (Long.SIZE - Math.min(bits, Long.SIZE));
        return large
                ? whole
                : Rex.call(
                        "CAST_OR_NULL",
                        DataType.BIGINT,
                        "CASE WHEN $0 BETWEEN " + (-greatest - 1) + " AND " + greatest + " THEN $0 END",
                        whole);
    }
}
