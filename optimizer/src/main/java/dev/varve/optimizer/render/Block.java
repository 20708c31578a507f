package dev.varve.optimizer.render;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A SELECT that still lacks its list. Nothing but a choice of fields may be added once it has a {@code tail}.
 *
 * @param piece the number of the piece that a row comes from, which ends every list; empty where pieces are not kept apart
 */
record Block(String from, IntFunction<String> fields, List<String> where, String tail, String piece) {
    String select(String list) {
        String filter = where.isEmpty() ? "" : " WHERE " + Junctions.join("AND", where);
        return "SELECT " + (list.isEmpty() ? "1" : list) + (piece.isEmpty() ? "" : ", " + piece + " AS piece")
                + " FROM " + from + filter + tail;
    }

    String select(ImmutableBitSet needed) {
        return select(list(needed, fields));
    }

    static String list(ImmutableBitSet needed, IntFunction<String> fields) {
        return needed.asList().stream().map(i -> fields.apply(i) + " AS f" + i).collect(Collectors.joining(", "));
    }
}
