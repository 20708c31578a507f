package dev.varve.frontend.catalog;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Collation;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The stores of materialized views, as the catalog holds them. Each partition of a store is a bundle: rowsets that never change, with a
 * list of the {@link Piece pieces} in them.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A bundle lists every piece that it has rows of, and no two bundles list the same one.
 *   <li>A piece is marked as kept in the commit that takes its unit from the table, and loses the mark in the commit that brings those
 *       rows back. So no snapshot counts a row twice, or not at all.
 * </ul>
 */
public final class Stores {
    private static final String SOURCE = "source";
    private static final String SOURCE_DATABASE = "source_database";

    private Stores() {}

    /** It names the source even while the view's query does not work. A source in the same database follows that database's renaming. */
    public static TableDefinition definition(StorePlan plan, String database) {
        List<Column> columns = IntStream.range(0, plan.types().size())
                .mapToObj(
                        place -> Column.of(place + 1, "c" + place, plan.types().get(place), true))
                .toList();
        TableName source = plan.source();
        return new TableDefinition(
                new TableSchema(
                        1,
                        columns,
                        KeyModel.DUPLICATE,
                        List.of(),
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        TableSchema.Compression.LZ4),
                new Partitioning.None(),
                false,
                null,
                false,
                List.of(),
                source == null
                        ? List.of()
                        : database.equals(source.database())
                                ? List.of(new Property(SOURCE, source.name()))
                                : List.of(
                                        new Property(SOURCE, source.name()),
                                        new Property(SOURCE_DATABASE, requireNonNull(source.database()))),
                "" + plan.signature(),
                List.of(),
                Collation.BYTES,
                1);
    }

    /** The table by whose units a store is divided, if there is one. */
    public static Optional<Table> source(Table store, CatalogSnapshot snapshot) {
        return store.definition()
                .property(SOURCE)
                .flatMap(name -> snapshot.findTable(
                        store.definition().property(SOURCE_DATABASE).orElse(store.database()), name));
    }

    public static List<Table> of(View view, CatalogSnapshot snapshot) {
        return view.isMaterialized() ? snapshot.database(view.database()).storesOf(view.materialized()) : List.of();
    }

    /** Those of a view's stores that a table's units have pieces in. */
    public static List<Table> fedBy(Table table, View view, CatalogSnapshot snapshot) {
        return of(view, snapshot).stream()
                .filter(store -> source(store, snapshot)
                        .filter(source -> source.id() == table.id())
                        .isPresent())
                .toList();
    }

    /** The views that keep what a table's expired partitions gave them. */
    public static List<View> keepersOf(Table table, CatalogSnapshot snapshot) {
        return snapshot.materializedViews().stream()
                .filter(view -> view.materialized().keepsExpired()
                        && !fedBy(table, view, snapshot).isEmpty())
                .toList();
    }

    public static Stream<Piece> pieces(Table store) {
        return store.partitions().unordered().stream().flatMap(bundle -> Piece.of(bundle).stream());
    }

    public static void add(CatalogEditor editor, Table store, List<Piece> pieces, List<Rowset> rowsets) {
        Partition bundle = editor.addPartition(store, "b" + editor.reserveId(), Piece.bounds(pieces), false);
        if (!rowsets.isEmpty()) {
            editor.append(store, bundle.id(), rowsets);
        }
    }

    /** Changes the marks of a store's pieces. */
    public static void mark(CatalogEditor editor, Table store, UnaryOperator<Piece> change) {
        for (Partition bundle : editor.current(store).partitions().unordered()) {
            List<Piece> before = Piece.of(bundle);
            List<Piece> after = before.stream().map(change).toList();
            if (!after.equals(before)) {
                editor.rebound(store, bundle, Piece.bounds(after));
            }
        }
    }

    public static void forgetKept(CatalogEditor editor, Table store, Predicate<Piece.Kept> which) {
        mark(editor, store, piece -> piece.kept() != null && which.test(piece.kept()) ? piece.with(null) : piece);
    }

    /** For a partition whose rows come back. */
    static void forgetKept(CatalogEditor editor, Partition partition) {
        CatalogSnapshot snapshot = editor.snapshot();
        snapshot.materializedViews().stream()
                .filter(view -> view.materialized().keepsExpired())
                .flatMap(view -> of(view, snapshot).stream())
                .forEach(store -> forgetKept(editor, store, kept -> kept.partitionId() == partition.id()));
    }

    /** Drops a view of any kind. */
    public static void dropWith(View view, CatalogEditor editor) {
        of(view, editor.snapshot()).forEach(store -> editor.dropTable(store, true));
        editor.dropView(view);
    }
}
