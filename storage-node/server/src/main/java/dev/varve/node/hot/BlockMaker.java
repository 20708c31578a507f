package dev.varve.node.hot;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Layout;
import dev.varve.api.type.Value;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.sql.BlockSql;
import dev.varve.node.sql.EngineSql;
import dev.varve.node.store.FileStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes one {@link Block} of some files. */
final class BlockMaker {
    static final int MOST_FILES = 20_000;

    private static final int MOST_CODES = 250_000;
    private static final int LEAST_ROWS_PER_CODE = 4;
    private static final long LARGEST_DICTIONARY = 32 << 20;

    /** The engine holds a dictionary as a table, and as an ENUM with its own hash table. */
    private static final int BYTES_PER_CODE = 96;

    private static final long LEAST_TABLE_BYTES = 256 << 10;

    private final EngineSession session;
    private final List<Rowset> files;
    private final long rows;
    private final String database;
    private final String parquet;
    private final Map<Integer, Dictionary> dictionaries = new HashMap<>();
    private long bytes;

    BlockMaker(List<Rowset> files, EngineSession session, FileStore store) {
        this.session = session;
        this.files = files;
        rows = files.stream().mapToLong(Rowset::rowCount).sum();
        database = session.newName();
        parquet = session.parquet(files, store)
                .orElseThrow(() ->
                        ErrorCode.OUT_OF_RESOURCES.error("The disk cache has no room for the files of a hot block"));
    }

    String database() {
        return database;
    }

    /** After a failure, the caller detaches the {@link #database}. */
    Block make(List<Column> columns) {
        session.execute(BlockSql.attach(database));
        List<BlockSql.Stored> stored = columns.stream().map(this::prepare).toList();
        session.execute(BlockSql.makeTable(database, stored));
        long filled = session.update(BlockSql.fill(database, stored, parquet));
        if (filled != rows) {
            throw ErrorCode.INTERNAL.error("A hot block got " + filled + " rows in place of " + rows);
        }
        session.execute(BlockSql.compress(database));
        bytes += Math.max(LEAST_TABLE_BYTES, number(BlockSql.pageBytes(database)));
        for (Column column : columns) {
            if (!dictionaries.containsKey(column.id())
                    && (isText(column)
                            || column.type().kind().isNested()
                            || Layout.of(column.type()).form() == Layout.Form.BYTES)) {
                bytes += number(BlockSql.overflowBytes(database, column));
            }
        }
        return new Block(
                database,
                session.generation(),
                files,
                columns.stream().collect(Collectors.toUnmodifiableMap(Column::id, Column::type)),
                Map.copyOf(dictionaries),
                bytes);
    }

    private static boolean isText(Column column) {
        return Layout.computedSql(column.type()).equals("VARCHAR");
    }

    private BlockSql.Stored prepare(Column column) {
        ColumnStats stats =
                files.stream().map(file -> file.stats(column)).reduce(ColumnStats.EMPTY, ColumnStats::union);
        if (isText(column)
                && stats.min() instanceof Value.Text
                && files.get(0).schemaVersion() >= column.widenedAt()
                && stats.distinct().estimate() <= (double) Math.min(MOST_CODES, rows / LEAST_ROWS_PER_CODE)
                && code(column, stats.nullCount() > 0)) {
            return new BlockSql.Stored(column, BlockSql.codeType(database, column.id()), true);
        }

        return new BlockSql.Stored(column, Layout.computedSql(column.type()), false);
    }

    /** False if the texts turn out too long. */
    private boolean code(Column column, boolean hasNulls) {
        session.update(BlockSql.makeDictionary(database, column, parquet));
        List<Value> size = session.rows(
                        BlockSql.dictionarySize(database, column), List.of(DataType.BIGINT, DataType.BIGINT))
                .get(0);
        long codes = ((Value.Int) size.get(0)).value();
        long length = ((Value.Int) size.get(1)).value();
        if (length > LARGEST_DICTIONARY) {
            session.execute(EngineSql.drop(BlockSql.dictionary(database, column.id())));
            return false;
        }
        session.execute(BlockSql.makeCodeType(database, column));
        if (number(BlockSql.wrongCodes(database, column)) > 0) {
            throw ErrorCode.INTERNAL.error("The engine did not keep the order of a dictionary");
        }
        dictionaries.put(column.id(), new Dictionary(database, (int) codes, hasNulls));
        bytes += LEAST_TABLE_BYTES + 2 * length + BYTES_PER_CODE * codes;
        return true;
    }

    private long number(String query) {
        return ((Value.Int) session.rows(query, List.of(DataType.BIGINT)).get(0).get(0)).value();
    }
}
