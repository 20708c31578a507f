package dev.varve.optimizer;

import dev.varve.api.query.Fragment;
import java.util.List;

/** A query, ready to run on the snapshot that it was planned for. A TIMESTAMP in its result is in the session's zone. */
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
}
