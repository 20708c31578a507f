package dev.varve.node.scan;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.table.Column;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.engine.Sql;
import dev.varve.node.store.FileStore;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Runs one fragment: each input becomes a common table expression in front of its SQL. */
public final class FragmentStream implements ResultStream {
    private final EngineSession session;
    private final FileStore store;
    private final Fragment fragment;
    private EngineSession.@Nullable Cursor cursor;
    private boolean ended;

    public FragmentStream(EngineSession session, FileStore store, Fragment fragment) {
        this.session = session;
        this.store = store;
        this.fragment = fragment;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        if (ended) {
            return null;
        }
        if (cursor == null) {
            // Not materialized, so that each use of an input gets its own filters and columns pushed into the scan.
            String inputs =
                    Sql.list(fragment.inputs(), input -> input.name() + " AS NOT MATERIALIZED (" + define(input) + ")");
            cursor = session.query(inputs.isEmpty() ? fragment.sql() : "WITH " + inputs + " " + fragment.sql());
        }
        VectorSchemaRoot batch = cursor.next();
        if (batch == null) {
            close();
        }
        return batch;
    }

    private String define(Fragment.Input input) {
        if (input instanceof Fragment.TableScan scan) {
            List<Column> columns = scan.schema().columns(scan.columnIds());
            return project(
                    columns,
                    Batches::name,
                    "(" + new Scans(session, store, scan.schema()).merged(columns, scan.partitions()) + ")");
        }
        Fragment.ConstantRows constant = (Fragment.ConstantRows) input;
        List<Column> columns = IntStream.range(0, constant.types().size())
                .mapToObj(i -> Column.of(i, "", constant.types().get(i), true))
                .toList();
        if (columns.isEmpty() || constant.rows().isEmpty()) {
            return project(
                    columns,
                    column -> Sql.literal(Value.NULL, column.type()),
                    "range(" + constant.rows().size() + ")");
        }
        String feed = session.feed(Stream.of(constant)
                .map(given -> Vectors.batch(given.types(), given.rows(), session.allocator()))
                .iterator());
        return project(columns, Scans::computed, session.materialize("FROM " + feed));
    }

    /** SQL has no relation without columns, so such an input gets one that nothing reads. */
    private static String project(List<Column> columns, Function<Column, String> expression, String from) {
        String outputs = Sql.list(columns, column -> expression.apply(column) + " AS " + Batches.name(column));
        return "SELECT " + (columns.isEmpty() ? "true AS present" : outputs) + " FROM " + from;
    }

    @Override
    public void cancel() {
        session.cancel();
    }

    @Override
    public void close() {
        ended = true;
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
        session.close();
    }
}
