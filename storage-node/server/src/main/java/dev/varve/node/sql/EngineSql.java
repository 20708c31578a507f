package dev.varve.node.sql;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that set the engine up, and that make, fill and drop its tables. */
public final class EngineSql {
    /**
     * Rules that change answers in DuckDB 1.5. The deliminator misses matches of an EXISTS that is correlated by inequalities.
     * Common subplans mix up the columns of similar joins. A window that becomes a self-join reads a random input twice. Join
     * elimination takes rows to be distinct after they were unnested. cases/reported/engine.test holds a query for each.
     */
    private static final String UNSOUND_RULES = "deliminator,common_subplan,window_self_join,join_elimination";

    /** The table function that reads rows which the node lends. */
    public static final String LENT_ROWS = "varve_rows";

    /** The function that tells whether a row is in no delete vector. */
    public static final String IS_LIVE = "varve_is_live";

    /** The number of rows in a Parquet file. Its parameter is a {@link Sql#glob}. */
    public static final String ROW_COUNT = "SELECT num_rows FROM parquet_file_metadata(?)";

    private EngineSql() {}

    /** After these, the engine can reach only the store, and no statement can change that. */
    public static List<String> settings(Path store) {
        return List.of(
                "SET GLOBAL parquet_metadata_cache = true",
                // It would keep pieces of deleted files, and the system caches the others.
                "SET GLOBAL enable_external_file_cache = false",
                "SET GLOBAL TimeZone = 'UTC'",
                // Otherwise a long query keeps every thread that it has got, and a short one has only its own.
                "SET GLOBAL scheduler_process_partial = true",
                "SET GLOBAL disabled_optimizers = " + Sql.string(UNSOUND_RULES),
                // A checkpoint would renumber the rows of a hot block, once some are deleted.
                "SET GLOBAL checkpoint_threshold = '1000TB'",
                "SET allowed_configs = ['perfect_ht_threshold', 'enable_profiling', 'custom_profiling_settings', 'external_threads']",
                "SET allowed_directories = [" + Sql.string(store.toString()) + ", " + Sql.pattern(store) + "]",
                "SET enable_external_access = false",
                "SET lock_configuration = true");
    }

    /**
     * The engine groups by keys of a small range in an array, several times faster than by hashing. The array has a state for every possible
     * key and is not counted against the memory limit, so a wide one is only for many rows and few aggregates.
     */
    public static String groupWidely(boolean widely) {
        return "SET perfect_ht_threshold = " + (widely ? 17 : 12);
    }

    /** The engine starts a worker for each of its threads, except those that it expects its callers to bring. */
    public static String spareWorker(boolean wanted) {
        return "SET GLOBAL external_threads = " + (wanted ? 0 : 1);
    }

    /** Makes a connection report each query's memory and, at some cost, its steps. */
    public static String profile(boolean steps) {
        Stream<String> metrics = steps
                ? Stream.of(
                        "TOTAL_MEMORY_ALLOCATED",
                        "OPERATOR_TYPE",
                        "OPERATOR_CARDINALITY",
                        "OPERATOR_TIMING",
                        "EXTRA_INFO")
                : Stream.of("TOTAL_MEMORY_ALLOCATED");
        return "SET enable_profiling = 'no_output'; SET custom_profiling_settings = "
                + Sql.string(
                        metrics.map(metric -> '"' + metric + "\":\"true\"").collect(Collectors.joining(",", "{", "}")));
    }

    public static String parquet(List<Path> files) {
        return "read_parquet([" + Sql.list(files, Sql::pattern) + "], hive_partitioning = false)";
    }

    public static String lentRows(String name) {
        return LENT_ROWS + "(" + Sql.string(name) + ")";
    }

    public static String createTemporary(String table, String query) {
        return "CREATE TEMPORARY TABLE " + table + " AS " + query;
    }

    public static String create(String table, String query) {
        return "CREATE TABLE " + table + " AS " + query;
    }

    public static String insert(String table, String relation) {
        return "INSERT INTO " + table + " " + Selects.all(relation);
    }

    public static String drop(String table) {
        return "DROP TABLE IF EXISTS " + table;
    }
}
