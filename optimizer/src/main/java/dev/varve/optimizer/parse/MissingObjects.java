package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import java.util.Set;

/** Refuses every statement about the objects of Doris and StarRocks that Varve lacks, whatever its verb. */
final class MissingObjects {
    private static final Set<String> LEADING_WORDS =
            Keywords.words("CREATE OR REPLACE ALTER DROP SHOW REFRESH CANCEL PAUSE RESUME STOP ALL");
    private static final int MOST_LEADING_WORDS = 3;

    private MissingObjects() {}

    static void refuse(Tokens in) {
        for (int at = 1; at <= MOST_LEADING_WORDS && LEADING_WORDS.contains(in.peek(at - 1).keyword); at++) {
            if (in.peek(at).is("ROUTINE") && in.peek(at + 1).is("LOAD")) {
                throw VarveException.notSupported(
                        "ROUTINE LOAD; send the topic's rows by Stream Load, as the Flink connectors do");
            } else if (in.peek(at).is("MATERIALIZED") && in.peek(at + 1).keyword.startsWith("VIEW")) {
                throw VarveException.notSupported(
                        "MATERIALIZED VIEW; use a view, or a table that INSERT OVERWRITE refreshes");
            }
        }
    }
}
