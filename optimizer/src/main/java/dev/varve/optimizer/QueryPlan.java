package dev.varve.optimizer;

import dev.varve.api.query.Fragment;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A query, ready to run on the snapshot that it was planned for. A TIMESTAMP in its result is in the session's zone, or in UTC if the result is to be stored. A DECIMAL that may have more than 38 digits comes as its text. */
public sealed interface QueryPlan {
    List<ResultColumn> columns();

    /** Planning found the answer. */
    record Constant(MemoryTable result) implements QueryPlan {
        @Override
        public List<ResultColumn> columns() {
            return result.columns();
        }
    }

    record OnNode(List<ResultColumn> columns, Fragment fragment) implements QueryPlan {}

    /**
     * One node merges what several compute.
     *
     * @param fragment for the ids of the live nodes. It uses as many of them as it can, from the first on
     */
    record Gathering(List<ResultColumn> columns, Function<List<Integer>, Fragment> fragment) implements QueryPlan {}

    /**
     * The query of an INSERT whose rows need not meet on one node.
     *
     * @param shares at most so many fragments, whose rows together are the result
     */
    record Divided(List<ResultColumn> columns, IntFunction<List<Fragment>> shares) implements QueryPlan {}
}
