package dev.varve.node.scan;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.Work;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import dev.varve.node.cache.DecodedFiles;
import dev.varve.node.cache.PackedRows;
import dev.varve.node.cache.ResultCache;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.engine.Sql;
import dev.varve.node.store.FileStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one statement of a fragment: each input becomes a common table expression in front of its SQL. It counts what that reads. */
final class FragmentSql {
    private static final int ROWS_PER_BATCH = 32_768;

    private final EngineSession session;
    private final FileStore store;
    private final ResultCache cache;
    private final DecodedFiles decoded;
    private final Function<List<Fragment.Share>, Gatherer> gatherers;
    private Work work = Work.NONE;

    /** {@code gatherers} starts some shares. */
    FragmentSql(
            EngineSession session,
            FileStore store,
            ResultCache cache,
            DecodedFiles decoded,
            Function<List<Fragment.Share>, Gatherer> gatherers) {
        this.session = session;
        this.store = store;
        this.cache = cache;
        this.decoded = decoded;
        this.gatherers = gatherers;
    }

    /** Inputs that are not files are computed now, into tables of the session. */
    String of(Fragment fragment) {
        // Not materialized, so that each use of an input gets its own filters and columns pushed into the scan.
        String inputs =
                Sql.list(fragment.inputs(), input -> input.name() + " AS NOT MATERIALIZED (" + define(input) + ")");
        return inputs.isEmpty() ? fragment.sql() : "WITH " + inputs + " " + fragment.sql();
    }

    Work work() {
        return work;
    }

    private String define(Fragment.Input input) {
        if (input instanceof Fragment.TableScan scan) {
            return scan(scan);
        } else if (input instanceof Fragment.Gather gather) {
            return gather(gather);
        } else if (input instanceof Fragment.Pieces pieces) {
            return pieces(pieces);
        }
        Fragment.ConstantRows constant = (Fragment.ConstantRows) input;
        List<Column> columns = numbered(constant.types());
        if (columns.isEmpty() || constant.rows().isEmpty()) {
            return nulls(columns, constant.rows().size());
        }
        return project(
                columns,
                Scans::computed,
                session.relation(
                        List.of(constant), given -> Vectors.batch(given.types(), given.rows(), session.allocator())));
    }

    /** Slices with one filter are read together. */
    private String scan(Fragment.TableScan scan) {
        Map<Fragment.Filter, List<List<Rowset>>> byFilter = new LinkedHashMap<>();
        Map<String, Integer> sliceNumbers = new HashMap<>();
        for (int number = 0; number < scan.slices().size(); number++) {
            Fragment.Slice slice = scan.slices().get(number);
            byFilter.computeIfAbsent(slice.filter(), first -> new ArrayList<>()).addAll(slice.partitions());
            for (Rowset rowset : slice.rowsets().toList()) {
                sliceNumbers.put(rowset.id(), number);
                work = work.plus(Work.reading(rowset));
            }
        }
        List<Column> columns = columns(scan, scan.columnIds().stream());
        Scans scans = new Scans(session, store, scan.schema(), sliceNumbers, (rowsets, wanted) -> {
            Map<String, DecodedFiles.Place> found = scan.decoded() ? decoded.find(rowsets, wanted, session) : Map.of();
            work = work.plus(Work.fromMemory(found.size()));
            return found;
        });
        StringJoiner union = new StringJoiner(" UNION ALL ").setEmptyValue(nulls(columns, 0));
        byFilter.forEach((filter, partitions) -> {
            List<Column> read = columns(scan, Stream.concat(scan.columnIds().stream(), filter.columnIds().stream()));
            union.add(project(columns, Batches::name, "(" + scans.merged(read, partitions) + ")")
                    + (filter.equals(Fragment.Filter.NONE) ? "" : " WHERE " + filter.sql()));
        });
        return union.toString();
    }

    private static List<Column> columns(Fragment.TableScan scan, Stream<Integer> ids) {
        return ids.distinct()
                .map(id -> id == TableSchema.PIECE.id()
                        ? TableSchema.PIECE
                        : scan.schema().column(id))
                .toList();
    }

    private String pieces(Fragment.Pieces pieces) {
        List<DataType> types = pieces.part().outputTypes();
        List<Column> columns = numbered(types);
        PartialResults results = new PartialResults(pieces, session, cache, this);
        results.collect();
        work = work.plus(results.lookups());
        StringJoiner union = new StringJoiner(" UNION ALL ").setEmptyValue(nulls(columns, 0));
        if (!results.held().isEmpty()) {
            union.add(rows(results.held(), types));
        }
        results.left()
                .ifPresent(part -> union.add(project(
                        columns,
                        Scans::computed,
                        "(" + of(part) + ") AS part(" + Sql.list(columns, Batches::name) + ")")));
        return union.toString();
    }

    /** A query for the rows of at least one part, as columns c0, c1 and so on. */
    String rows(List<PackedRows> parts, List<DataType> types) {
        return project(
                numbered(types),
                Scans::computed,
                session.relation(batches(parts), some -> PackedRows.join(some, types, session.allocator())));
    }

    private static List<List<PackedRows>> batches(List<PackedRows> parts) {
        List<List<PackedRows>> batches = new ArrayList<>();
        int start = 0;
        long rows = 0;
        for (int end = 1; end <= parts.size(); end++) {
            rows += parts.get(end - 1).rows();
            if (rows >= ROWS_PER_BATCH || end == parts.size()) {
                batches.add(parts.subList(start, end));
                start = end;
                rows = 0;
            }
        }
        return batches;
    }

    /** Collects the rows of all shares in a table that spills. So a lost peer fails the query before its first row. */
    private String gather(Fragment.Gather gather) {
        String table = session.materialize(nulls(numbered(gather.types()), 0));
        try (Gatherer gatherer = gatherers.apply(gather.shares())) {
            for (List<ByteString> chunk = gatherer.next(); !chunk.isEmpty(); chunk = gatherer.next()) {
                String feed = session.feed(chunk.stream()
                        .map(batch -> Batches.decode(batch, session.allocator()))
                        .iterator());
                session.update("INSERT INTO " + table + " FROM " + feed);
            }
            work = work.plus(gatherer.work());
        }
        return "FROM " + table;
    }

    private static List<Column> numbered(List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> Column.of(i, "", types.get(i), true))
                .toList();
    }

    private static String nulls(List<Column> columns, int rows) {
        return project(columns, column -> Sql.literal(Value.NULL, column.type()), "range(" + rows + ")");
    }

    /** SQL has no relation without columns, so such an input gets one that nothing reads. */
    private static String project(List<Column> columns, Function<Column, String> expression, String from) {
        String outputs = Sql.list(columns, column -> expression.apply(column) + " AS " + Batches.name(column));
        return "SELECT " + (columns.isEmpty() ? "true AS present" : outputs) + " FROM " + from;
    }
}
