package dev.varve.node.scan;

import dev.varve.api.table.Column;
import dev.varve.api.table.KeyOverlap;
import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.node.batch.Batches;
import dev.varve.node.batch.PackedRows;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.engine.InlineRows;
import dev.varve.node.sql.KeyMerge;
import dev.varve.node.sql.ScanSql;
import dev.varve.node.sql.Selects;
import dev.varve.node.store.FileStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Decides how a table's rowsets are read, and gives a query for them. Inline rowsets are lent to the session as it goes. */
public final class Scans {

    /** A file of which no more rows are live is read by their positions. */
    private static final int FEW_ROWS = 64;

    private static final List<Field> PLACE_AND_POSITION =
            List.of(Batches.field(Batches.PLACE, DataType.BIGINT), Batches.field(ScanSql.POSITION, DataType.BIGINT));

    private final EngineSession session;
    private final FileStore store;
    private final TableSchema schema;

    private final Map<String, Integer> pieces;

    public Scans(EngineSession session, FileStore store, TableSchema schema) {
        this(session, store, schema, Map.of());
    }

    /** {@code pieces} has, by rowset id, the value of {@link TableSchema#PIECE}. */
    Scans(EngineSession session, FileStore store, TableSchema schema, Map<String, Integer> pieces) {
        this.pieces = pieces;

        this.session = session;
        this.store = store;
        this.schema = schema;
    }

    /** The rows of some partitions that a reader sees. Only rowsets that are not merged, and may share a key, go through the key merge. Deleted keys are left out, unless {@link TableSchema#DELETED} is among the columns. */
    public String merged(List<Column> columns, List<List<Rowset>> partitions) {
        if (!schema.keyModel().merges()
                || columns.contains(TableSchema.DELETED)
                || partitions.stream().flatMap(List::stream).noneMatch(Rowset::hasDeletes)) {
            return mergedWithDeleted(columns, partitions);
        }
        String flagged = mergedWithDeleted(
                Stream.concat(columns.stream(), Stream.of(TableSchema.DELETED)).toList(), partitions);
        return ScanSql.withoutDeleted(columns, flagged);
    }

    private String mergedWithDeleted(List<Column> columns, List<List<Rowset>> partitions) {
        List<Rowset> apart = new ArrayList<>();
        List<Rowset> overlapping = new ArrayList<>();
        for (List<Rowset> partition : partitions) {
            KeyOverlap.units(schema, partition).forEach(unit -> (unit.size() == 1 ? apart : overlapping).addAll(unit));
        }
        if (overlapping.isEmpty()) {
            return unmerged(columns, apart);
        }
        Set<Integer> weak = new TreeSet<>();
        overlapping.forEach(rowset -> weak.addAll(rowset.weakColumns()));
        KeyMerge merge = new KeyMerge(schema, weak, column -> Rowset.alphabet(overlapping.stream(), column));
        String input = read(merge.inputs(columns), overlapping, true, shape -> merge.marks(shape.weakColumns()));
        String sql = merge.masked(input, columns);
        return apart.isEmpty()
                ? sql
                : Selects.union().add(unmerged(columns, apart)).add(sql).toString();
    }

    /** The live rows of some rowsets, each with its rowset's place in the list, from 1, and its position there. */
    public String located(List<Column> columns, List<Rowset> rowsets) {
        return read(columns, rowsets, true, shape -> ScanSql.placeAndPosition());
    }

    /** The live rows of some rowsets, as they are stored. */
    public String unmerged(List<Column> columns, List<Rowset> rowsets) {
        if (rowsets.isEmpty()) {
            return ScanSql.empty(columns);
        }
        return read(columns, rowsets, false, shape -> ScanSql.maskOutput(schema, shape.weakColumns()));
    }

    /** What rowsets must share for one SELECT to read them all. A file with few live rows is read {@code alone}, which then holds its id. */
    private record Shape(
            boolean inline,
            boolean marked,
            @Nullable String alone,

            int schemaVersion,
            Set<Integer> storedColumns,
            Set<Integer> weakColumns) {
        static Shape of(Rowset rowset) {
            boolean inline = rowset.data() instanceof Rowset.Inline;
            boolean marked = !inline && !rowset.dead().isEmpty();
            return new Shape(
                    inline,
                    marked,
                    marked && rowset.liveRows() <= FEW_ROWS && rowset.liveRows() > 0 ? rowset.id() : null,
                    rowset.schemaVersion(),
                    rowset.stats().keySet(),
                    rowset.weakColumns());
        }

        boolean stores(Column column) {
            return storedColumns.contains(column.id());
        }
    }

    private record Placed(Rowset rowset, long place) {}

    private String read(List<Column> columns, List<Rowset> rowsets, boolean withPlaces, Function<Shape, String> extra) {
        Map<Shape, List<Placed>> shapes = new LinkedHashMap<>();
        boolean addressed = columns.contains(TableSchema.ADDRESS);

        long place = 1;
        for (Rowset rowset : rowsets) {

            shapes.computeIfAbsent(Shape.of(rowset), first -> new ArrayList<>()).add(new Placed(rowset, place++));
        }
        boolean numbered = columns.contains(TableSchema.PIECE);
        boolean placed = withPlaces || addressed || numbered;
        Map<Column, String> derived = new HashMap<>();
        if (addressed) {
            derived.put(TableSchema.ADDRESS, ScanSql.address(rowsets));
        }
        if (numbered) {
            derived.put(TableSchema.PIECE, ScanSql.piece(rowsets, pieces));
        }
        StringJoiner union = Selects.union();
        shapes.forEach((shape, members) -> {
            List<Column> stored = columns.stream().filter(shape::stores).toList();
            String from = shape.inline()
                    ? inline(stored, members, placed)
                    : session.parquet(rowsets(members), store)
                            .map(parquet -> live(parquet, shape, members, placed, session))
                            .orElseGet(() -> streamed(stored, shape, members, placed));
            union.add(ScanSql.read(columns, shape::stores, derived, extra.apply(shape), from));
        });
        return union.toString();
    }

    private static List<Rowset> rowsets(List<Placed> members) {
        return members.stream().map(Placed::rowset).toList();
    }

    /** {@code parquet} reads the members' files in {@code reader}. */
    private static String live(
            String parquet, Shape shape, List<Placed> members, boolean withPlaces, EngineSession reader) {
        String files = parquet;
        if (shape.alone() != null) {
            Rowset only = members.get(0).rowset();
            files = ScanSql.fewInFile(files, only.dead().complement(only.rowCount()));
        } else if (shape.marked()) {
            files = ScanSql.liveInFiles(
                    files,
                    reader.lend(
                            members.stream()
                                    .map(member -> member.rowset().dead())
                                    .toList(),
                            new long[members.size()]));
        }
        return withPlaces
                ? ScanSql.placedFiles(files, members.stream().map(Placed::place).toList())
                : files;
    }

    /** Files for which the node has no room at once. Only these columns of their live rows pass through Java. */
    private String streamed(List<Column> columns, Shape shape, List<Placed> members, boolean placed) {
        boolean numbered = placed || columns.isEmpty();
        List<Field> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(
                Batches.field(Batches.name(column), ScanSql.isBytes(column) ? DataType.TEXT : column.type())));
        if (numbered) {
            fields.addAll(PLACE_AND_POSITION);
        }
        String relation = session.streamed(
                new Schema(fields),
                rowsets(members),
                store,
                (number, parquet, reader) -> ScanSql.intoStream(
                        columns, numbered, live(parquet, shape, List.of(members.get(number)), numbered, reader)));
        return ScanSql.outOfStream(columns, relation);
    }

    /** The members share a schema version, and so the types that they store, which an ALTER may since have widened. */
    private String inline(List<Column> columns, List<Placed> members, boolean placed) {
        boolean numbered = placed || columns.isEmpty();
        List<Field> fields = new ArrayList<>();
        List<PackedRows> parts = new ArrayList<>();
        for (Placed member : members) {
            InlineRows.Decoded all = session.inlineRows(member.rowset());
            List<Integer> positions = columns.stream()
                    .map(column -> all.position(Batches.name(column)))
                    .toList();
            PackedRows rows = all.rows().columns(positions);
            rows = numbered ? rows.plus(row -> member.place()).plus(row -> row) : rows;
            Positions dead = member.rowset().dead();
            parts.add(
                    dead.isEmpty()
                            ? rows
                            : rows.at(dead.complement(rows.rows()).stream().toArray()));
            if (parts.size() == 1) {
                positions.forEach(
                        position -> fields.add(all.schema().getFields().get(position)));
            }
        }
        if (numbered) {
            fields.addAll(PLACE_AND_POSITION);
        }
        String relation = session.relation(new Schema(fields), parts);
        session.profiles().stores(relation, members.get(0).rowset());
        return relation;
    }
}
