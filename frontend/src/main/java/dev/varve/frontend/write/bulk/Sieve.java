package dev.varve.frontend.write.bulk;

import dev.varve.api.VarveException;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.KeyModel;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.constraint.Breaches;
import dev.varve.frontend.write.constraint.Rows;
import dev.varve.frontend.write.rows.GeneratedValues;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows that a CHECK or a foreign key would refuse out of a load that skips bad rows, a batch at a time. The commit
 * checks the rest all the same. So what cannot be judged row by row is left to it: values that still merge, and references
 * within the table.
 */
final class Sieve {
    private final Table table;
    private final List<Relationship> relationships;
    private final Supplier<Breaches> breaches;
    private final Tally tally;
    private final GeneratedValues generated;
    private final List<Long> lines = new ArrayList<>();

    private Sieve(
            Table table,
            List<Relationship> relationships,
            Supplier<Breaches> breaches,
            Tally tally,
            GeneratedValues generated) {
        this.generated = generated;
        this.table = table;
        this.relationships = relationships;
        this.breaches = breaches;
        this.tally = tally;
    }

    /** Null if there is nothing to sift. */
    static @Nullable Sieve of(BulkRequest request, Commits commits, WriteContext context, Tally tally) {
        Table table = request.table();
        List<Relationship> relationships = Relationship.from(context.view().snapshot(), table).stream()
                .filter(relationship -> context.options().checksForeignKeys() && !relationship.isWithinOneTable())
                .toList();
        boolean sifts = request.skipsBadRows()
                && table.schema().keyModel() != KeyModel.AGGREGATE
                && !(relationships.isEmpty() && table.definition().checks().isEmpty());
        return sifts
                ? new Sieve(
                        table,
                        relationships,
                        () -> commits.breaches(context.view().state()),
                        tally,
                        new GeneratedValues(table.schema(), context.queries()))
                : null;
    }

    /** Notes where the batch's next row is in the file. */
    void add(long line) {
        lines.add(line);
    }

    /** The rows that stay. {@code types} may end with the mark of a delete, and such a row always stays. */
    List<List<Value>> sift(VectorSchemaRoot batch, List<DataType> types) {
        int width = table.schema().columns().size();
        List<List<Value>> rows = IntStream.range(0, batch.getRowCount())
                .mapToObj(row -> Vectors.row(batch, types, row))
                .toList();
        Predicate<List<Value>> deletes =
                row -> types.size() > width && row.get(width).equals(Value.of(1));
        Iterator<List<Value>> whole = generated
                .filled(rows.stream().filter(deletes.negate()).toList())
                .iterator();
        Map<Integer, VarveException> refusals = breaches.get()
                .refusals(
                        new Rows.Given(
                                table,
                                rows.stream()
                                        .map(row -> deletes.test(row) ? row : whole.next())
                                        .toList()),
                        relationships);
        List<List<Value>> kept = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            VarveException refusal = refusals.get(i);
            if (refusal == null || deletes.test(rows.get(i))) {
                kept.add(rows.get(i));
            } else {
                tally.takeBack(
                        refusal.code().error(refusal.getMessage() + " (line " + lines.get(i) + ")"), lines.get(i));
            }
        }
        lines.clear();
        return kept;
    }
}
