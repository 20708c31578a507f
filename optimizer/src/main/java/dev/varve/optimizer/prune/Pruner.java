package dev.varve.optimizer.prune;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * Prunes scans on one snapshot: partitions by their bounds, then rowsets by their least and greatest values, and
 * then by the keys of the tables that they are {@link JoinPruning joined} with.
 *
 * <p>In a table that merges, only key columns prune. A rowset whose other columns fail the condition may still hold the
 * newest version of a key, and skipping it would bring an older one back. So may one with another spelling of a collated key.
 */
public final class Pruner {
    private final PlanContext context;
    private final Map<TableAccess, Selection> selections = new HashMap<>();
    private final Map<TableAccess, Selection> joined = new HashMap<>();

    public Pruner(PlanContext context) {
        this.context = context;
    }

    public Selection select(TableAccess access) {
        return access.links().isEmpty()
                ? byCondition(access)
                : joined.computeIfAbsent(access, new JoinPruning(new Evaluator(context), this::byCondition)::select);
    }

    private Selection byCondition(TableAccess access) {
        return selections.computeIfAbsent(
                access, wanted -> prune(wanted, wanted.table(context.snapshot()), fold(wanted.condition())));
    }

    /**
     * What a scan could read in any version of its table. Its constants are computed now, so the function does no I/O. Its
     * links are left out, since the other side of a join may have other keys by then.
     */
    public Function<Table, Selection> inOtherVersions(TableAccess access) {
        RexNode folded = fold(access.condition());
        return table -> prune(access, table, folded);
    }

    private static Selection prune(TableAccess access, Table table, RexNode folded) {
        TableSchema schema = access.schema();
        Condition written = Condition.of(folded);
        List<Partition> partitions = new ArrayList<>();
        List<List<Rowset>> rowsets = new ArrayList<>();
        Predicate<Bounds> mayMatch = bounds -> domains(bounds, schema)
                .anyMatch(columns -> written.over(columns).mayBeTrue());
        List<Partition> candidates = access.partitions().isEmpty()
                ? table.partitions().index().candidates(mayMatch::test).stream()
                        .map(table.partitions()::get)
                        .toList()
                : table.named(access.partitions());
        RexNode restated = folded.accept(new Spellings(schema, candidates));
        Condition condition = restated.equals(folded) ? written : Condition.of(restated);
        for (Partition partition : candidates) {
            if (mayMatch.test(partition.bounds())) {
                List<Rowset> kept = partition.rowsets().stream()
                        .filter(rowset -> condition
                                .over(position -> domain(rowset, schema, position))
                                .mayBeTrue())
                        .toList();
                if (!kept.isEmpty() || partition.rowsets().isEmpty()) {
                    partitions.add(partition);
                    rowsets.add(kept);
                }
            }
        }
        return new Selection(restated, partitions, rowsets, table.partitions().size());
    }

    private RexNode fold(RexNode condition) {
        try {
            return new Evaluator(context).fold(condition);
        } catch (VarveException failure) {
            if (failure.code().kind() != ErrorCode.Kind.USER) {
                throw failure;
            }
            // The failing part may be one that no row reaches. If one does, the query reports it.
            return new Evaluator(context).foldByFormulas(condition);
        }
    }

    static Domain domain(Rowset rowset, TableSchema schema, int position) {
        Column column = schema.columns().get(position);
        return schema.keyModel().merges()
                        && (column.isCollated() || !schema.keyColumns().contains(column.id()))
                ? Domain.ANY
                : Domain.of(rowset.stats(column));
    }

    /** Domains of the table's columns that, between them, cover every row within some bounds. */
    static Stream<IntFunction<Domain>> domains(Bounds bounds, TableSchema schema) {
        Stream<IntFunction<Domain>> keys;
        if (bounds instanceof Bounds.Listed listed) {
            keys = listed.tuples().stream().map(tuple -> key -> Domain.of(tuple.get(key)));
        } else {
            keys = Stream.of(key -> bounds instanceof Bounds.Range range ? Domain.within(range, key) : Domain.ANY);
        }
        return keys.map(byKey -> position -> {
            int key = schema.partitionColumns()
                    .indexOf(schema.columns().get(position).id());
            return key < 0 ? Domain.ANY : byKey.apply(key);
        });
    }
}
