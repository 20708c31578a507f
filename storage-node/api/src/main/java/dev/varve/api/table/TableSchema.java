package dev.varve.api.table;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a node needs to read and write a table's rows. Lists of integers hold column ids.
 *
 * @param version grows with each change to the columns
 * @param sortColumns the order of rows inside a file
 * @param partitionColumns those whose values decide a row's partition
 * @param hashColumns choose a row's bucket; when empty, any bucket will do
 */
public record TableSchema(
        int version,
        List<Column> columns,
        KeyModel keyModel,
        List<Integer> keyColumns,
        @Nullable Integer sequenceColumn,
        List<Integer> sortColumns,
        List<Integer> partitionColumns,
        List<Integer> hashColumns,
        Compression compression,
        PartitionExpressions partitionExpressions) {
    /** Of a table that its partition columns themselves divide. */
    public TableSchema(
            int version,
            List<Column> columns,
            KeyModel keyModel,
            List<Integer> keyColumns,
            @Nullable Integer sequenceColumn,
            List<Integer> sortColumns,
            List<Integer> partitionColumns,
            List<Integer> hashColumns,
            Compression compression) {
        this(
                version,
                columns,
                keyModel,
                keyColumns,
                sequenceColumn,
                sortColumns,
                partitionColumns,
                hashColumns,
                compression,
                PartitionExpressions.NONE);
    }

    /**
     * A column that no rowset stores and any scan can give: where a row is stored, as {@code <rowset id>:<position>}. A row
     * merged from several has all their addresses, joined by commas.
     */
    public static final Column ADDRESS = Column.of(0, "", DataType.TEXT, false);

    /**
     * A column that only rowsets from a load with deletes store. It merges as any other, and a key whose merged value is 1 is
     * not there. The rest of such a row holds defaults, for a later partial update to find.
     */
    public static final Column DELETED =
            Column.of(1 << 30, "__op", DataType.BOOLEAN, false).withFill(Value.of(0));

    /** A column that no rowset stores: the number of the slice of a scan that a row comes from. */
    public static final Column PIECE = Column.of((1 << 30) + 1, "", DataType.INT, false);

    /** The name of the sequence column that Doris' property {@code function_column.sequence_type} adds. */
    public static final String HIDDEN_SEQUENCE = "__DORIS_SEQUENCE_COL__";

    /** The name of the key. */
    public static final String PRIMARY = "PRIMARY";

    public enum Compression {
        LZ4,
        ZSTD,
        SNAPPY,
        GZIP,
        NONE,
        /** Of no table: ZSTD with Parquet's first encodings, which every reader knows. Such files are larger. */
        PORTABLE
    }

    public TableSchema {
        columns = List.copyOf(columns);
        keyColumns = List.copyOf(keyColumns);
        sortColumns = List.copyOf(sortColumns);
        partitionColumns = List.copyOf(partitionColumns);
        hashColumns = List.copyOf(hashColumns);
    }

    public int position(int columnId) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).id() == columnId) {
                return i;
            }
        }
        throw new IllegalArgumentException("no column has id " + columnId);
    }

    public Column column(int columnId) {
        return columns.get(position(columnId));
    }

    public Optional<Column> byId(int columnId) {
        return columns.stream().filter(column -> column.id() == columnId).findFirst();
    }

    /** Whether rowsets of this version can be read under an earlier one, since they still hold each of its columns in the same type. */
    public boolean keepsColumnsOf(TableSchema earlier) {
        Map<Integer, DataType> types = columns.stream().collect(Collectors.toMap(Column::id, Column::type));
        return keyModel == earlier.keyModel
                && earlier.columns.stream().allMatch(column -> column.type().equals(types.get(column.id())));
    }

    public List<Column> columns(List<Integer> columnIds) {
        return columnIds.stream().map(this::column).toList();
    }

    /** Column names ignore case. */
    public Optional<Column> find(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public List<DataType> types() {
        return columns.stream().map(Column::type).toList();
    }

    public TableSchema withColumns(int newVersion, List<Column> newColumns) {
        return new TableSchema(
                newVersion,
                newColumns,
                keyModel,
                keyColumns,
                sequenceColumn,
                sortColumns,
                partitionColumns,
                hashColumns,
                compression,
                partitionExpressions);
    }

    /** With {@link #ADDRESS} as its last column. */
    public TableSchema addressed() {
        return withColumns(
                version, Stream.concat(columns.stream(), Stream.of(ADDRESS)).toList());
    }

    /** With {@link #DELETED} as its last column. */
    public TableSchema withDeletes() {
        return withColumns(
                version, Stream.concat(columns.stream(), Stream.of(DELETED)).toList());
    }

    /** What a row of {@link #withDeletes} keeps of a deleted one: its key and its sequence value. */
    public List<Value> deleteMarker(List<Value> row) {
        return Stream.concat(
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> identifies(columns.get(i)) ? row.get(i) : Value.NULL),
                        Stream.of(Value.of(1)))
                .toList();
    }

    /** Whether a delete has to give the column a value. */
    public boolean identifies(Column column) {
        return keyColumns.contains(column.id()) || (sequenceColumn != null && sequenceColumn == column.id());
    }

    /** Whether a reader must merge a rowset's rows with those of the others in its partition. */
    public boolean mergesOnRead(Rowset rowset) {
        return keyModel == KeyModel.AGGREGATE || (keyModel.replaces() && !rowset.merged());
    }

    public boolean mergesOnRead(List<Rowset> partition) {
        return keyModel.merges() && partition.stream().anyMatch(this::mergesOnRead);
    }

    /** Whether a deleted key leaves a marker with its sequence value, so that an older row that comes late still loses. */
    public boolean keepsMarkers() {
        return sequenceColumn != null;
    }

    /** Whether a statement gets the column only by naming it, as with MySQL's INVISIBLE. */
    public boolean hides(Column column) {
        return column.name().equals(HIDDEN_SEQUENCE) && Objects.equals(sequenceColumn, column.id());
    }

    public List<Column> visibleColumns() {
        return sequenceColumn == null
                ? columns
                : columns.stream().filter(column -> !hides(column)).toList();
    }

    /** What bounds are made of: the partition columns, or else a column that no rowset has for each expression. */
    public List<Column> partitionKey() {
        List<PartitionExpressions.Part> parts = partitionExpressions.parts();
        return parts.isEmpty()
                ? columns(partitionColumns)
                : IntStream.range(0, parts.size())
                        .mapToObj(i -> Column.of(
                                -1 - i, parts.get(i).sql(), parts.get(i).type(), true))
                        .toList();
    }

    public TableSchema partitionedBy(List<Integer> columnIds, PartitionExpressions expressions) {
        return new TableSchema(
                version,
                columns,
                keyModel,
                keyColumns,
                sequenceColumn,
                sortColumns,
                columnIds,
                hashColumns,
                compression,
                expressions);
    }

    /** Whether the bounds of one mean the same in the other. */
    public boolean isPartitionedAs(TableSchema other) {
        return partitionColumns.equals(other.partitionColumns)
                && partitionExpressions.equals(other.partitionExpressions);
    }

    public Optional<Column> autoIncrement() {
        return columns.stream().filter(Column::isAutoIncrement).findFirst();
    }

    /** The key columns whose equal values are equal bytes, and so the only ones that hashes and statistics can tell keys apart by. */
    public List<Integer> exactKeyColumns() {
        return keyColumns.stream().filter(id -> !column(id).isCollated()).toList();
    }

    /** The same rows under another key. With {@link KeyModel#DUPLICATE}, nothing is assumed of how it repeats. */
    public TableSchema withKey(KeyModel model, List<Integer> key) {
        return new TableSchema(
                version,
                columns,
                model,
                key,
                sequenceColumn,
                sortColumns,
                partitionColumns,
                hashColumns,
                compression,
                partitionExpressions);
    }

    public TableSchema withSequence(@Nullable Integer columnId) {
        return new TableSchema(
                version,
                columns,
                keyModel,
                keyColumns,
                columnId,
                sortColumns,
                partitionColumns,
                hashColumns,
                compression,
                partitionExpressions);
    }

    /** MySQL's error for a value of the key that is there twice. */
    public VarveException repeated(Tuple key, String keyName) {
        String entry = IntStream.range(0, key.size())
                .mapToObj(
                        i -> ValueText.of(key.get(i), column(keyColumns.get(i)).type()))
                .collect(Collectors.joining("-"));
        return ErrorCode.DUPLICATE_KEY.error("Duplicate entry '" + entry + "' for key '" + keyName + "'");
    }

    public TableSchema withCompression(Compression codec) {
        return new TableSchema(
                version,
                columns,
                keyModel,
                keyColumns,
                sequenceColumn,
                sortColumns,
                partitionColumns,
                hashColumns,
                codec,
                partitionExpressions);
    }
}
