package dev.varve.optimizer.derive;

import dev.varve.api.type.DataType;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Derivation;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.PieceKeys;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.jspecify.annotations.Nullable;

/**
 * A relation within a materialized view's query, whose rows one store holds: an aggregation's partial results, or else finished rows.
 *
 * @param scan that of the derivation's source; null if the part is stored whole
 */
public record Part(RelNode rel, @Nullable Scan scan, Derivation derivation) {
    /** The types of its store's columns. */
    public List<DataType> types() {
        return Stream.concat(
                        rel.getRowType().getFieldList().stream().map(field -> Rex.type(field.getType())),
                        Stream.of(DataType.BIGINT))
                .toList();
    }

    /** Unless it is missing, or was made for a query with other types. */
    public Optional<Table> store(CatalogSnapshot snapshot) {
        return derivation.store(snapshot).filter(store -> store.schema().types().equals(types()));
    }

    /** The store's rows, with their pieces' keys. Without a coverage, they are all of them. */
    public Scan scanOf(Table store, @Nullable Coverage coverage) {
        TableAccess access = new TableAccess(
                store.database(),
                store.name(),
                store.schema(),
                new PartitionNames(List.of(), false),
                Rex.and(List.of()));
        return new Scan(rel.getCluster(), coverage == null ? access : access.within(coverage));
    }

    /** The same, with the fields of the part. */
    RelNode rowsOf(Table store, @Nullable Coverage coverage) {
        Scan stored = scanOf(store, coverage);
        return LogicalProject.create(
                stored,
                List.of(),
                Rex.BUILDER
                        .identityProjects(stored.getRowType())
                        .subList(0, rel.getRowType().getFieldCount()),
                rel.getRowType(),
                Set.of());
    }

    /** The part, over the units that have no piece. */
    public RelNode rest() {
        return scan == null ? rel : restricted(rel, scan, new Coverage(Coverage.Side.REST, derivation));
    }

    /** A relation, with one of its scans given a coverage. */
    public static RelNode restricted(RelNode rel, Scan scan, Coverage coverage) {
        if (rel.getId() == scan.getId()) {
            return new Scan(scan.getCluster(), scan.access().within(coverage));
        }
        List<RelNode> inputs = rel.getInputs().stream()
                .map(input -> restricted(input, scan, coverage))
                .toList();
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }

    /** The rows of some of the store's partitions, without the pieces that nothing asks for any more. */
    public RelNode wantedIn(List<Partition> bundles, boolean keepsExpired, CatalogSnapshot snapshot) {
        Table store = store(snapshot).orElseThrow();
        return new Scan(
                rel.getCluster(),
                new TableAccess(
                                store.database(),
                                store.name(),
                                store.schema(),
                                new PartitionNames(
                                        bundles.stream().map(Partition::name).toList(), false),
                                Rex.and(List.of()))
                        .within(new Coverage(
                                keepsExpired ? Coverage.Side.STORED_AND_KEPT : Coverage.Side.STORED, derivation)));
    }

    /** Stored rows, together with those that are computed now. */
    public static RelNode together(RelNode stored, RelNode rest) {
        return LogicalUnion.create(
                List.of(
                        stored,
                        LogicalProject.create(
                                rest,
                                List.of(),
                                Rex.BUILDER.identityProjects(rest.getRowType()).stream()
                                        .map(PieceKeys::asStored)
                                        .toList(),
                                rest.getRowType(),
                                Set.of())),
                true);
    }
}
