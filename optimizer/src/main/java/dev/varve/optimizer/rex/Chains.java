package dev.varve.optimizer.rex;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Chains of AND and OR. Many comparisons of one value with constants become a list, which each row is looked up in once. */
public final class Chains {
    private static final int FEWEST_LISTED = 16;

    private Chains() {}

    public static RexNode or(List<RexNode> terms) {
        return Rex.or(listed(terms, SqlKind.EQUALS, UnaryOperator.identity()));
    }

    public static RexNode and(List<RexNode> terms) {
        return Rex.and(listed(terms, SqlKind.NOT_EQUALS, Rex::not));
    }

    private static List<RexNode> listed(List<RexNode> terms, SqlKind comparison, UnaryOperator<RexNode> ofList) {
        if (terms.size() < FEWEST_LISTED) {
            return terms;
        }
        Map<RexNode, List<RexNode>> bySubject = new LinkedHashMap<>();
        List<RexNode> others = new ArrayList<>();
        for (RexNode term : terms) {
            if (term.isA(comparison) && Rex.valueOf(Rex.operand(term, 1)) != null) {
                bySubject
                        .computeIfAbsent(Rex.operand(term, 0), first -> new ArrayList<>())
                        .add(term);
            } else {
                others.add(term);
            }
        }
        List<RexNode> chain = new ArrayList<>();
        bySubject.forEach((subject, tests) -> {
            if (tests.size() < FEWEST_LISTED) {
                chain.addAll(tests);
            } else {
                chain.add(ofList.apply(Comparisons.listed(
                        Stream.concat(Stream.of(subject), tests.stream().map(test -> Rex.operand(test, 1)))
                                .toList())));
            }
        });
        chain.addAll(others);
        return chain;
    }
}
