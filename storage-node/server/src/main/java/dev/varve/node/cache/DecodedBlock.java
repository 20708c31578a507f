package dev.varve.node.cache;

import dev.varve.api.table.Rowset;
import dev.varve.api.type.DataType;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.engine.Sql;
import dev.varve.node.store.FileStore;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Some columns of some files that share a schema version, as a table in the engine's own lightly compressed form. Each block is a
 * database of its own, since only a checkpoint compresses, and one must not wait for queries. It never changes once it is made.
 *
 * @param generation the instance of the engine that holds it
 * @param paths a row's {@link #FILE} is the position of its file here
 * @param bytes what the engine's tables grew by when it was made
 */
public record DecodedBlock(String database, int generation, List<String> paths, Set<Integer> columnIds, long bytes) {
    public static final String FILE = "file_number";

    /** Past this many ranges, a list is quicker to test. */
    private static final int MOST_RANGES = 3;

    private static final long LEAST_BYTES = 256 << 10;

    /** A guess, for before the block is made. */
    static long bytesOf(Rowset file) {
        return file.bytes() * 3 / 2;
    }

    static DecodedBlock of(List<Rowset> files, Set<Integer> columnIds, EngineSession session, FileStore store) {
        String database = session.newName();
        String rows = session.parquet(files, store);
        long before = tableBytes(session);
        session.execute("ATTACH ':memory:' AS " + database + " (COMPRESS)");
        try {
            session.execute("CREATE TABLE " + database + ".decoded AS SELECT "
                    + Sql.list(new TreeSet<>(columnIds), id -> "c" + id) + ", CAST(file_index AS INTEGER) AS " + FILE
                    + " FROM " + rows);
            session.execute("CHECKPOINT " + database);
            return new DecodedBlock(
                    database,
                    session.generation(),
                    files.stream().map(DecodedFiles::path).toList(),
                    Set.copyOf(columnIds),
                    Math.max(LEAST_BYTES, tableBytes(session) - before));
        } catch (RuntimeException failure) {
            drop(database, session);
            throw failure;
        }
    }

    private static long tableBytes(EngineSession session) {
        String sql =
                "SELECT CAST(sum(memory_usage_bytes + temporary_storage_bytes) AS BIGINT) FROM duckdb_memory() WHERE tag IN ('IN_MEMORY_TABLE', 'BASE_TABLE', 'OVERFLOW_STRINGS')";
        return session.rows(sql, List.of(DataType.BIGINT))
                .get(0)
                .get(0)
                .asDecimal()
                .longValue();
    }

    /** A query for the rows of some of its files, by their positions in {@link #paths}. */
    public String rows(SortedSet<Integer> files) {
        String all = "FROM " + database + ".decoded";
        if (files.size() == paths.size()) {
            return all;
        }
        List<Integer> starts =
                files.stream().filter(file -> !files.contains(file - 1)).toList();
        List<Integer> ends =
                files.stream().filter(file -> !files.contains(file + 1)).toList();
        return all + " WHERE "
                + (starts.size() > MOST_RANGES
                        ? FILE + " IN (" + Sql.list(files, String::valueOf) + ")"
                        : IntStream.range(0, starts.size())
                                .mapToObj(i -> FILE + " BETWEEN " + starts.get(i) + " AND " + ends.get(i))
                                .collect(Collectors.joining(" OR ")));
    }

    static void drop(String database, EngineSession session) {
        session.execute("DETACH DATABASE IF EXISTS " + database);
    }
}
