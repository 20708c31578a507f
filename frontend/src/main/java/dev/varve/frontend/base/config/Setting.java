package dev.varve.frontend.base.config;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The settings that can change while the server runs. Each is a number in a range, or a switch. Flags, environment
 * variables, the settings file, ADMIN SET FRONTEND CONFIG and the reference page are all made from this list.
 */
public enum Setting {
    MAX_CONNECTIONS("max_connections", 1024, 1, "The most open connections."),
    MAX_PREPARED("max_prepared_stmt_count", 16_382, 0, "The most prepared statements, over all connections."),
    MAX_RUNNING_QUERIES(
            "max_running_queries",
            32,
            1,
            "The most queries that compute at once; others queue. A small memory budget lowers the default."),
    MAX_QUEUED_QUERIES("max_queued_queries", 1024, 0, "The most queries that wait for their turn."),
    QUEUE_SECONDS("query_queue_timeout_second", 300, 1, "How long a query may wait for its turn."),
    SLOW_MILLIS("qe_slow_log_ms", 5000, 0, "Log each statement and load that takes this long; 0 logs all."),
    AUDIT_KEEP_DAYS("audit_log_keep_day", 90, 1, "For how many days the audit log is kept."),
    IDLE_TRANSACTION_SECONDS(
            "idle_transaction_timeout_second",
            3600,
            1,
            "How long an idle connection keeps its transaction and table locks."),
    PASS_INTERVAL_SECONDS("dynamic_partition_check_interval_seconds", 600, 1, "The time between retention passes."),
    DYNAMIC_PARTITIONS_ENABLED(
            "dynamic_partition_enable", 1, 0, "False pauses the dynamic_partition properties; other rules go on."),
    BIN_EXPIRY_SECONDS("catalog_trash_expire_second", 86_400, 0, "How long the recycle bin keeps what was dropped."),
    HISTORY_SECONDS(
            "history_keep_second",
            -1,
            -1,
            "How long a table without a history_ttl keeps its earlier versions. -1 is the time of the recycle bin."),
    LABEL_EXPIRY_SECONDS("label_keep_max_second", 259_200, 1, "How long a load's label is remembered."),
    RECEIPT_EXPIRY_SECONDS("write_id_keep_second", 3600, 1, "How long a driver's last write is remembered."),
    GROUP_WAIT_MILLIS("group_commit_max_wait_ms", 500, 1, "How long a small INSERT queues for a group."),
    SPARK_ABOVE_MEGABYTES(
            "spark_threshold_mb",
            4096,
            0,
            "A join or aggregation that must hold more than this goes to Spark. The default is the engine's share of the memory budget."),
    ICEBERG_KEEP_SECONDS(
            "iceberg_snapshot_keep_second",
            3600,
            1,
            "How long the files of an Iceberg snapshot stay after a client has asked for it."),
    ICEBERG_REUSE_SECONDS(
            "iceberg_snapshot_reuse_second",
            0,
            0,
            "How long an Iceberg snapshot is given out although its table has changed."),
    ICEBERG_COPY_FILES(
            "iceberg_copy_files",
            1,
            0,
            "Whether Iceberg snapshots have copies that every reader knows. With 0 they have the table's own files."),
    MAX_NEW_PARTITIONS_PER_LOAD(
            "auto_partition_max_creation_number_per_load", 4096, 1, "The most new partitions in one load."),
    MAX_PARTITIONS_PER_TABLE("max_partition_number_per_table", 100_000, 1, "The most partitions in any table."),
    MAX_AUTO_PARTITIONS(
            "max_auto_partition_num", 20_000, 1, "The most partitions in a table with Doris' automatic spelling."),
    MAX_PARTITIONS_PER_BATCH(
            "max_partitions_in_one_batch",
            4096,
            1,
            "The most partitions from one batch clause.",
            "max_multi_partition_num"),
    MAX_DYNAMIC_PARTITIONS(
            "max_dynamic_partition_num", 20_000, 1, "The most partitions that a dynamic rule may ask for.");

    private final String key;
    private final int defaultValue;
    private final int minimum;
    private final String description;
    private final @Nullable String alias;

    Setting(String key, int defaultValue, int minimum, String description) {
        this(key, defaultValue, minimum, description, null);
    }

    Setting(String key, int defaultValue, int minimum, String description, @Nullable String alias) {
        this.key = key;
        this.defaultValue = defaultValue;
        this.minimum = minimum;
        this.description = description;
        this.alias = alias;
    }

    public String key() {
        return key;
    }

    public List<String> keys() {
        return alias == null ? List.of(key) : List.of(key, alias);
    }

    public String description() {
        return description;
    }

    public int defaultValue() {
        return defaultValue;
    }

    public static Setting named(String name) {
        return Arrays.stream(values())
                .filter(setting -> setting.keys().contains(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error("Unknown frontend config '" + name + "'"));
    }

    public int parse(Property given) {
        return isSwitch()
                ? (PropertyValues.asSwitch(given) ? 1 : 0)
                : PropertyValues.asInt(given, minimum, Integer.MAX_VALUE);
    }

    public String print(int value) {
        return isSwitch() ? Boolean.toString(value != 0) : Integer.toString(value);
    }

    public boolean isSwitch() {
        return this == DYNAMIC_PARTITIONS_ENABLED;
    }
}
