package dev.varve.frontend.config;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings of ADMIN SET FRONTEND CONFIG. Each is a number in a range, or a switch. */
public enum Setting {
    MAX_NEW_PARTITIONS_PER_LOAD(4096, 1, "auto_partition_max_creation_number_per_load"),
    MAX_PARTITIONS_PER_TABLE(100_000, 1, "max_partition_number_per_table"),
    MAX_AUTO_PARTITIONS(20_000, 1, "max_auto_partition_num"),
    MAX_PARTITIONS_PER_BATCH(4096, 1, "max_partitions_in_one_batch", "max_multi_partition_num"),
    MAX_DYNAMIC_PARTITIONS(20_000, 1, "max_dynamic_partition_num"),
    PASS_INTERVAL_SECONDS(600, 1, "dynamic_partition_check_interval_seconds"),
    DYNAMIC_PARTITIONS_ENABLED(1, 0, "dynamic_partition_enable"),
    BIN_EXPIRY_SECONDS(86_400, 0, "catalog_trash_expire_second"),
    LABEL_EXPIRY_SECONDS(259_200, 1, "label_keep_max_second"),

    RECEIPT_EXPIRY_SECONDS(3600, 1, "write_id_keep_second"),
    GROUP_WAIT_MILLIS(500, 1, "group_commit_max_wait_ms"),
    IDLE_TRANSACTION_SECONDS(3600, 1, "idle_transaction_timeout_second");

    private final int defaultValue;
    private final int minimum;
    private final String key;
    private final @Nullable String alias;

    Setting(int defaultValue, int minimum, String key) {
        this(defaultValue, minimum, key, null);
    }

    Setting(int defaultValue, int minimum, String key, @Nullable String alias) {
        this.defaultValue = defaultValue;
        this.minimum = minimum;
        this.key = key;
        this.alias = alias;
    }

    public List<String> keys() {
        return alias == null ? List.of(key) : List.of(key, alias);
    }

    int defaultValue() {
        return defaultValue;
    }

    static Setting named(String name) {
        return Arrays.stream(values())
                .filter(setting -> setting.keys().contains(name.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID.error("Unknown frontend config '" + name + "'"));
    }

    int parse(Property given) {
        return isSwitch()
                ? (PropertyValues.asSwitch(given) ? 1 : 0)
                : PropertyValues.asInt(given, minimum, Integer.MAX_VALUE);
    }

    String print(int value) {
        return isSwitch() ? Boolean.toString(value != 0) : Integer.toString(value);
    }

    private boolean isSwitch() {
        return this == DYNAMIC_PARTITIONS_ENABLED;
    }
}
