package dev.varve.optimizer.parse;

import dev.varve.api.VarveException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses every statement about the objects of Doris and StarRocks that Varve lacks, whatever its verb. */
final class MissingObjects {
    private static final Set<String> LEADING_WORDS =
            Keywords.words("CREATE OR REPLACE ALTER DROP SHOW REFRESH CANCEL PAUSE RESUME STOP ALL");
    private static final int MOST_LEADING_WORDS = 3;

    private static final List<List<String>> OTHERS = Stream.of(
                    "WORKLOAD GROUP",
                    "WORKLOAD POLICY",
                    "RESOURCE GROUP",
                    "STORAGE VOLUME",
                    "STORAGE VAULT",
                    "STORAGE POLICY",
                    "ROW POLICY",
                    "MASKING POLICY",
                    "EXTERNAL CATALOG",
                    "EXTERNAL TABLE",
                    "EXTERNAL RESOURCE",
                    "STREAM LOAD",
                    "SQL_BLOCK_RULE",
                    "DICTIONARY",
                    "JOB",
                    "TASK",
                    "WAREHOUSE",
                    "ENCRYPTKEY",
                    "STATS",
                    "ANALYZE",
                    "REPOSITORY",
                    "RESOURCE",
                    "SECURITY INTEGRATION",
                    "GLOBAL FUNCTION",
                    "AGGREGATE FUNCTION",
                    "ALIAS FUNCTION",
                    "DATACACHE RULE",
                    "BASELINE",
                    "FILE")
            .map(name -> List.of(name.split(" ")))
            .toList();

    private MissingObjects() {}

    static void refuse(Tokens in) {
        for (int at = 1; at <= MOST_LEADING_WORDS && LEADING_WORDS.contains(in.peek(at - 1).keyword); at++) {

            int first = at;
            for (List<String> name : OTHERS) {
                if (IntStream.range(0, name.size())
                        .allMatch(word -> in.peek(first + word).is(name.get(word)))) {
                    throw VarveException.notSupported(in.peek().keyword + " " + String.join(" ", name));
                }
            }
        }
    }
}
