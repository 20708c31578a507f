package dev.varve.optimizer.prune;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Bounds;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Derivation;
import dev.varve.optimizer.rex.PieceKeys;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Which units of a table have their pieces in a store, on one snapshot. */
public final class Covering {
    /** What one piece is computed from: lists of rowsets, each of one partition. */
    public record Unit(Piece piece, List<List<Rowset>> partitions, Instant updated) {
        public Stream<Rowset> rowsets() {
            return partitions.stream().flatMap(List::stream);
        }

        public long rows() {
            return rowsets().mapToLong(Rowset::liveRows).sum();
        }
    }

    private final List<Unit> units = new ArrayList<>();
    private final List<Unit> missing = new ArrayList<>();
    /** The keys of the pieces that are read. */
    private final Set<Long> live = new HashSet<>();
    /** The ids of the rowsets that those stand for. */
    private final Set<String> covered = new HashSet<>();

    /** {@code gate} has its constants computed. */
    public Covering(Derivation derivation, RexNode gate, CatalogSnapshot snapshot) {
        long context = derivation.context(snapshot);
        TableName name = derivation.source();
        Table source = name == null
                ? null
                : snapshot.findWithStores(requireNonNull(name.database()), name.name())
                        .orElseThrow();
        if (source == null) {
            units.add(new Unit(new Piece(0, context, null), List.of(), Instant.EPOCH));
        } else {
            divide(source, derivation.pins(), context);
        }
        Set<Piece> stored = derivation.store(snapshot).stream()
                .flatMap(store -> store.partitions().unordered().stream())
                .flatMap(bundle -> Piece.of(bundle).stream())
                .collect(Collectors.toSet());
        Condition condition = gate.isAlwaysTrue() ? null : Condition.of(gate);
        for (Unit unit : units) {
            if (!stored.contains(unit.piece())) {
                missing.add(unit);
            } else if (condition == null
                    || passes(unit, condition, requireNonNull(source).schema())) {
                live.add(unit.piece().key());
                unit.rowsets().forEach(rowset -> covered.add(rowset.id()));
            }
        }
    }

    private static boolean passes(Unit unit, Condition gate, TableSchema schema) {
        boolean merges = unit.partitions().stream().anyMatch(schema::mergesOnRead);
        return unit.rowsets()
                .map(rowset -> merges ? rowset.marked(rowset.dead(), false) : rowset)
                .map(rowset -> gate.over(position -> Pruner.domain(rowset, schema, position)))
                .noneMatch(outcomes -> outcomes.mayBeFalse() || outcomes.mayBeUnknown());
    }

    private void divide(Table source, List<RexNode> pins, long context) {
        List<List<Partition>> runs = new ArrayList<>();
        for (Partition partition : source.partitions().all()) {
            if (pins.isEmpty()) {
                Piece.units(partition, source.schema())
                        .forEach(unit -> add(List.of(unit), partition.updated(), context));
            } else if (runs.isEmpty()
                    || pins.stream().allMatch(pin -> beginsValueOf(pin, partition, source.schema()))) {
                runs.add(new ArrayList<>(List.of(partition)));
            } else {
                runs.get(runs.size() - 1).add(partition);
            }
        }
        runs.forEach(run -> add(
                run.stream()
                        .<List<Rowset>>map(Partition::rowsets)
                        .filter(rowsets -> !rowsets.isEmpty())
                        .toList(),
                run.stream()
                        .map(Partition::updated)
                        .max(Comparator.naturalOrder())
                        .orElseThrow(),
                context));
    }

    private void add(List<List<Rowset>> partitions, Instant updated, long context) {
        if (!partitions.isEmpty()) {
            units.add(new Unit(
                    new Piece(Piece.unitOf(partitions.stream().flatMap(List::stream)), context, null),
                    partitions,
                    updated));
        }
    }

    /** Whether no row of an earlier partition has a value of a pin that a row of this one may have. A pin never falls as its column rises. */
    private static boolean beginsValueOf(RexNode pin, Partition partition, TableSchema schema) {
        if (pin instanceof RexInputRef) {
            return true;
        }
        Value first =
                partition.bounds() instanceof Bounds.Range range ? range.lower().get(0) : Value.NULL;
        Value before = first instanceof Value.Date date
                ? new Value.Date(date.epochDay() - 1)
                : first instanceof Value.DateTime time ? new Value.DateTime(time.micros() - 1) : Value.NULL;
        Function<Value, Optional<Value>> at = value ->
                Evaluator.byFormulas(pin, Collections.nCopies(schema.columns().size(), value));
        return !before.isNull()
                && at.apply(before)
                        .flatMap(earlier -> at.apply(first).filter(later -> earlier.compareTo(later) < 0))
                        .isPresent();
    }

    public List<Unit> units() {
        return units;
    }

    /** The units that have no piece. */
    public List<Unit> missing() {
        return missing;
    }

    /** What is left of a scan's selection for its side. */
    Selection narrow(Selection selection, Coverage.Side side, TableSchema schema) {
        if (side == Coverage.Side.REST) {
            return selection.keeping(rowset -> !covered.contains(rowset.id()));
        }
        Set<String> wanted = new HashSet<>();
        Map<Boolean, List<Long>> keys = Map.of(true, new ArrayList<>(), false, new ArrayList<>());
        for (Partition bundle : selection.partitions()) {
            Map<Boolean, List<Long>> own = Piece.of(bundle).stream()
                    .collect(Collectors.partitioningBy(
                            piece -> piece.kept() == null
                                    ? live.contains(piece.key())
                                    : side == Coverage.Side.STORED_AND_KEPT,
                            Collectors.mapping(Piece::key, Collectors.toList())));
            if (!requireNonNull(own.get(true)).isEmpty()) {
                bundle.rowsets().forEach(rowset -> wanted.add(rowset.id()));
                own.forEach((isLive, some) -> requireNonNull(keys.get(isLive)).addAll(some));
            }
        }
        Selection kept = selection.keeping(rowset -> wanted.contains(rowset.id()));
        List<Long> read = requireNonNull(keys.get(true));
        List<Long> dead = requireNonNull(keys.get(false));
        RexNode key = new RexInputRef(schema.columns().size() - 1, Rex.relType(DataType.BIGINT));
        RexNode condition = dead.isEmpty()
                ? kept.condition()
                : Rex.and(List.of(
                        kept.condition(),
                        dead.size() < read.size() ? Rex.not(PieceKeys.among(key, dead)) : PieceKeys.among(key, read)));
        return new Selection(condition, kept.partitions(), kept.rowsets(), kept.allPartitions(), null);
    }
}
