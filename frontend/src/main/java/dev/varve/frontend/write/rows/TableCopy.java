package dev.varve.frontend.write.rows;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.api.type.Widening;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.write.EngineSql;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows of a table for its altered successor, converting each changed column as an INSERT would. */
final class TableCopy {
    private static final int LONGEST_QUOTE = 200;

    /** {@code showsRows} says whether an error may quote a row. */
    record Terms(ZoneId zone, WriteOptions.Numbering numbering, boolean showsRows, Cancellation cancellation) {
        AutoNumbers numbers(Catalog catalog, Table table) {
            return new AutoNumbers(catalog, table, zone, numbering);
        }
    }

    private final Table from;
    private final Table to;
    private final Conversions tools;
    private final Terms terms;
    private final AutoNumbers numbers;

    /** The column that has only now become AUTO_INCREMENT. */
    private final Optional<Column> numbered;

    TableCopy(Table from, Table to, Conversions tools, Terms terms, AutoNumbers numbers) {
        this.from = from;
        this.to = to;
        this.tools = tools;
        this.terms = terms;
        this.numbers = numbers;
        numbered = to.schema()
                .autoIncrement()
                .filter(column -> former(column).filter(Column::isAutoIncrement).isEmpty());
    }

    /** The rows that a reader sees in some lists of rowsets, each of another partition. {@code onRow} is told of each. */
    List<WrittenLoad> ofStored(List<List<Rowset>> partitions, @Nullable List<Bounds> confinedTo, Runnable onRow) {
        // With a sequence column, the markers of deleted keys go on hiding rows that come late.
        boolean marked = to.schema().keepsMarkers()
                && partitions.stream().flatMap(List::stream).anyMatch(Rowset::hasDeletes);
        Pass pass = new Pass(to.schema(), marked, Set.of(), Column::fill);
        // No key repeats among these rows, so the nodes need not merge them.
        TableSchema written = pass.target.keyModel().replaces()
                ? pass.target.withSequence(null).withKey(KeyModel.DUPLICATE, List.of())
                : pass.target;
        try (RowStream rows = open(request(written, confinedTo).spread(true))) {
            pass.number(partitions, row -> {
                rows.add(row);
                onRow.run();
            });
            return rows.finish().stream()
                    .map(load ->
                            load.with(rowset -> to.schema().keyModel().replaces() ? rowset.asMerged(true) : rowset))
                    .toList();
        }
    }

    /** The rows of one load as they were written, with its deletes, its condition and the columns that it left out. */
    WrittenLoad ofLoad(LoadRequest request, List<Rowset> rowsets) {
        Optional<Rowset> sample = rowsets.stream().findFirst().map(rowset -> rowset.loadedInto(to.schema()));
        Set<Integer> weak = sample.map(Rowset::weakColumns).orElse(Set.of());
        // A column that was added meanwhile may have lost its fill value in a rewrite.
        Pass pass = new Pass(
                to.schema(),
                rowsets.stream().anyMatch(Rowset::hasDeletes),
                weak,
                column -> column.fill().isNull() && !column.lacksDefault()
                        ? column.defaultAt(tools.clock().instant(), terms.zone())
                        : column.fill());
        try (RowStream rows = open(request.with(null, List.of()).into(with(pass.target), weak))) {
            rows.keepWhole();
            pass.number(rowsets.stream().map(List::of).toList(), rows::add);
            return rows.finish()
                    .get(0)
                    .with(rowset ->
                            rowset.withCondition(sample.map(Rowset::condition).orElse(null)));
        }
    }

    WrittenLoad ofPrepared(Partition piece, @Nullable List<Bounds> confinedTo) {
        return ofLoad(request(to.schema(), confinedTo), piece.rowsets());
    }

    /**
     * The schema by which {@link #ofDead} finds the copy of a row: by its key if the change cannot merge keys, and otherwise by all
     * the values that it had. Empty if neither will do.
     */
    Optional<TableSchema> identity() {
        TableSchema next = to.schema();
        List<Column> carried = next.columns().stream()
                .filter(column -> former(column).isPresent())
                .toList();
        boolean sameKey = next.keyModel() != KeyModel.DUPLICATE
                && next.keyModel() == from.schema().keyModel()
                && next.keyColumns().equals(from.schema().keyColumns())
                && next.columns(next.keyColumns()).stream().allMatch(column -> former(column)
                        .filter(old ->
                                Widening.holds(old.type(), column.type()) && old.comparedBy() == column.comparedBy())
                        .isPresent());
        if (next.keyModel() == KeyModel.AGGREGATE
                || carried.isEmpty()
                || (numbered.filter(carried::contains).isPresent()
                        && numbers.insertId().remembered())) {
            return Optional.empty();
        }
        return Optional.of(
                sameKey
                        ? next.withColumns(next.version(), carried)
                        : new TableSchema(
                                next.version(),
                                carried,
                                KeyModel.DUPLICATE,
                                List.of(),
                                null,
                                List.of(),
                                next.partitionColumns(),
                                List.of(),
                                next.compression(),
                                next.partitionExpressions()));
    }

    /** Rows of one partition that have been copied before, as the copy has them in the columns of an {@link #identity}. */
    List<WrittenLoad> ofDead(@Nullable List<Bounds> confinedTo, List<Rowset> rowsets, TableSchema identity) {
        Pass pass = new Pass(identity, rowsets.stream().anyMatch(Rowset::hasDeletes), Set.of(), Column::fill);
        try (RowStream rows = open(request(pass.target, confinedTo))) {
            pass.forEachRow(rowsets.stream().map(List::of).toList(), rows::add);
            return rows.finish();
        }
    }

    private LoadRequest request(TableSchema schema, @Nullable List<Bounds> confinedTo) {
        return new LoadRequest(
                with(schema), confinedTo, LoadRequest.Replaces.NOTHING, null, Set.of(), List.of(), false);
    }

    private Table with(TableSchema schema) {
        return to.with(to.definition().with(schema));
    }

    private RowStream open(LoadRequest request) {
        return new RowStream(tools.loads(), request, terms.cancellation());
    }

    private Optional<Column> former(Column column) {
        return from.schema().byId(column.id());
    }

    private boolean isUnique(Column column) {
        return to.definition().uniqueKeys().stream()
                .anyMatch(key -> key.columns().equals(List.of(column.id())));
    }

    /** The reading and converting of some rowsets. */
    private final class Pass {
        final TableSchema target;
        private final TableSchema source;
        private final boolean marked;
        private final List<Function<List<Value>, Value>> columns;
        private long count;

        /** {@code added} gives the value of a column that the rows lack. */
        Pass(TableSchema schema, boolean marked, Set<Integer> weak, Function<Column, Value> added) {
            TableSchema old = from.schema();
            this.marked = marked;
            source = marked && !old.columns().contains(TableSchema.DELETED) ? old.withDeletes() : old;
            target = marked ? schema.withDeletes() : schema;
            columns = target.columns().stream()
                    .map(column -> reader(column, weak.contains(column.id()), added))
                    .toList();
        }

        /** As {@link #forEachRow}, with numbers for the rows that ask for one. */
        void number(List<List<Rowset>> lists, Consumer<List<Value>> action) {
            numbers.expect(lists.stream()
                    .flatMap(List::stream)
                    .mapToLong(Rowset::liveRows)
                    .sum());
            // With no key to refuse a repeat, new numbers must begin above all that later rows bring.
            numbered.filter(column -> former(column).isPresent() && !isUnique(column))
                    .map(column -> target.position(column.id()))
                    .ifPresent(position -> forEachRow(lists, row -> numbers.pass(row.get(position))));
            forEachRow(lists, row -> {
                if (numbered.isPresent()) {
                    numbers.fill(row);
                }
                action.accept(row);
            });
        }

        /** Gives the rows converted. Keys are merged only within each list. */
        void forEachRow(List<List<Rowset>> lists, Consumer<List<Value>> action) {
            count = 0;
            for (List<Rowset> rowsets : lists) {
                tools.engines().forEachRow(rowsOf(rowsets), terms.cancellation(), old -> action.accept(converted(old)));
            }
        }

        private Fragment rowsOf(List<Rowset> rowsets) {
            return new Fragment(
                    EngineSql.rows(source.columns(), "held"),
                    List.of(Fragment.TableScan.of(
                            "held",
                            source,
                            source.columns().stream().map(Column::id).toList(),
                            List.of(rowsets))),
                    source.types());
        }

        private List<Value> converted(List<Value> old) {
            count++;
            boolean deleted = marked && old.get(old.size() - 1).equals(Value.of(1));
            List<Value> row = new ArrayList<>(columns.size());
            try {
                for (Column column : target.columns()) {
                    boolean lost = deleted && !target.identifies(column) && !column.equals(TableSchema.DELETED);
                    row.add(lost ? Value.NULL : columns.get(row.size()).apply(old));
                }
            } catch (VarveException unfit) {
                throw named(unfit, target.columns().get(row.size()), source, old);
            }
            return row;
        }

        private Function<List<Value>, Value> reader(Column column, boolean leftOut, Function<Column, Value> added) {
            Column old = source.byId(column.id()).orElse(null);
            if (old == null && column.defaultValue() instanceof Column.Default.Computed) {
                ComputedDefaults defaults = new ComputedDefaults(
                        target, tools.engines().planner(), tools.clock().instant(), terms.zone(), query -> {
                            List<List<Value>> rows = new ArrayList<>();
                            tools.engines().forEachRow(query, terms.cancellation(), rows::add);
                            return rows;
                        });
                return row -> defaults.next(column);
            } else if (old == null) {
                Assignment assignment = column.insertion(ZoneOffset.UTC);
                Value value = added.apply(column);
                return row -> assignment.convert(value, count);
            }
            int position = source.position(old.id());
            if (old.type().equals(column.type()) && (column.nullable() || !old.nullable())) {
                return row -> row.get(position);
            } else if (leftOut && (old.lacksDefault() || !column.lacksDefault())) {
                // What the rows hold there is the old default, or else only fills the place.
                Value value = column.lacksDefault()
                        ? PartialInsert.filler(column)
                        : column.defaultAt(tools.clock().instant(), terms.zone());
                return row -> value;
            }
            Assignment assignment = column.insertion(terms.zone());
            return row -> assignment.convert(row.get(position), old.type(), count);
        }
    }

    private Value local(Value utc) {
        return utc.isNull()
                ? utc
                : Value.of(LocalDateTime.ofInstant(
                        utc.asDateTime().toLocalDateTime().toInstant(ZoneOffset.UTC), terms.zone()));
    }

    /**
     * With the number that MySQL's ALTER TABLE gives. A row's place means little here, so an account that may read the table
     * also gets its key, or else its values.
     */
    private VarveException named(VarveException unfit, Column column, TableSchema schema, List<Value> old) {
        String row = (schema.keyModel() == KeyModel.DUPLICATE ? schema.columns() : schema.columns(schema.keyColumns()))
                .stream()
                        .map(shown -> {
                            Value value = old.get(schema.position(shown.id()));
                            return shown.name() + " = "
                                    + (value.isNull()
                                            ? "NULL"
                                            : ValueText.of(
                                                    shown.type().kind() == TypeKind.TIMESTAMP ? local(value) : value,
                                                    shown.type()));
                        })
                        .collect(Collectors.joining(", "));
        boolean varying = column.type().kind() == TypeKind.VARCHAR
                || (column.type().kind() == TypeKind.VARBINARY && column.type().flavor() instanceof Flavor.Plain);
        ErrorCode code = unfit.code() == ErrorCode.NULL_NOT_ALLOWED
                ? ErrorCode.INVALID_USE_OF_NULL
                : unfit.code() == ErrorCode.DATA_TOO_LONG && varying ? ErrorCode.DATA_TRUNCATED : unfit.code();
        if (!terms.showsRows()) {
            return code.error(unfit.getMessage(), unfit);
        }
        return code.error(
                unfit.getMessage() + " ("
                        + (row.length() > LONGEST_QUOTE ? row.substring(0, LONGEST_QUOTE) + "..." : row) + ")",
                unfit);
    }
}
