package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;

/** The engine's SQL for the keys of a store's pieces. */
public final class PieceKeys {
    private PieceKeys() {}

    public static RexNode among(RexNode key, List<Long> keys) {
        return Rex.predicate("IN_PIECES", "$0 IN (" + listed(keys) + ")", List.of(key));
    }

    /** A query's rows, with a key in place of their last column, which numbers the slices of a scan. */
    public static String bySlice(String select, List<Long> keys) {
        return "SELECT * EXCLUDE (piece), CAST([" + listed(keys) + "][piece + 1] AS BIGINT) AS piece FROM (" + select
                + ")";
    }

    /** A query's rows, with one key after them. */
    public static String forAll(String select, long key) {
        return "SELECT *, CAST(" + key + " AS BIGINT) AS piece FROM (" + select + ")";
    }

    private static String listed(List<Long> keys) {
        return keys.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** The engine sums integers in a type of its own. In a union, it would convert each stored sum to that, which is slow. */
    public static RexNode asStored(RexNode state) {
        DataType type = Rex.type(state);
        return type.kind() == TypeKind.DECIMAL && type.scale() == 0
                ? Rex.call("CAST", type, Template.CAST, state)
                : state;
    }
}
