package dev.varve.optimizer.plan;

import dev.varve.optimizer.rex.Subquery;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The share of rows that EXISTS or IN keeps, from the estimates of its query. */
final class SubquerySelectivity {
    /** Rows seldom spread so evenly that each finds a match, and a query that asks expects some not to. */
    private static final double MOST = 0.9;

    private SubquerySelectivity() {}

    /** Empty for a subquery of another form. */
    static OptionalDouble of(Subquery subquery, Supplier<ColumnFacts> compared) {
        RelNode query = subquery.query();
        SnapshotMetadata metadata = SnapshotMetadata.of(query);
        if (subquery.form() == Subquery.Form.EXISTS) {
            return OptionalDouble.of(Math.min(MOST, 1 - Math.exp(-metadata.expectedRows(query))));
        }
        boolean in =
                subquery.form() == Subquery.Form.ANY && subquery.comparison().equals("=");
        boolean notIn =
                subquery.form() == Subquery.Form.ALL && subquery.comparison().equals("<>");
        if (!in && !notIn) {
            return OptionalDouble.empty();
        }
        double values = metadata.getDistinctRowCount(query, ImmutableBitSet.of(0), null);
        double share = Math.min(
                MOST,
                values
                        / Math.max(
                                compared.get().distinct(),
                                metadata.column(query, 0).distinct()));
        return OptionalDouble.of(in ? share : 1 - share);
    }
}
