package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The properties of a materialized view. */
final class ViewProperties {
    private static final String REWRITE = "enable_query_rewrite";

    /** They steer refreshes, or allow stale answers. A refresh here computes just what has changed, and no rewritten query is stale. */
    private static final Set<String> WITHOUT_EFFECT = Set.of("""
        partition_refresh_number partition_refresh_strategy auto_refresh_partitions_limit refresh_partition_num refresh_mode
        excluded_trigger_tables excluded_refresh_tables mv_rewrite_staleness_second grace_period query_rewrite_consistency
        force_external_table_query_rewrite transparent_mv_rewrite_mode resource_group workload_group warehouse compression
        bloom_filter_columns enable_nondeterministic_function enable_spill task_priority task_retry_attempts""".split("\\s+"));

    /** There they leave old partitions out of the view. */
    private static final Set<String> NARROWING = Set.of(
            Rules.TTL,
            Rules.CONDITION,
            "partition_ttl_number",
            "partition_sync_limit",
            "partition_sync_time_unit",
            "partition_date_format");

    private ViewProperties() {}

    /** The earlier ones, with those that are given in their place. */
    static List<Property> merged(List<Property> earlier, List<Property> given, Warnings warnings) {
        Map<String, Property> all = new LinkedHashMap<>();
        Stream.concat(earlier.stream(), given.stream())
                .forEach(property -> all.put(property.name().toLowerCase(Locale.ROOT), property));
        boolean keeps = Optional.ofNullable(all.get(Materialization.KEEP_EXPIRED))
                .filter(PropertyValues::asSwitch)
                .isPresent();
        for (Property property : given) {
            String name = property.name().toLowerCase(Locale.ROOT);
            if (name.equals(REWRITE)) {
                if (!property.value().strip().matches("(?i)true|false|default|enable|disable")) {
                    throw PropertyValues.invalid(property, "expected true or false");
                }
            } else if (NARROWING.contains(name) && !(keeps && name.equals(Rules.TTL))) {
                warnings.warn("The property '" + name + "' has no effect: the view has all the rows of its query");
            } else if (WITHOUT_EFFECT.contains(name)
                    || name.startsWith("session.")
                    || ForeignProperties.isWithoutEffect(name, property.value())) {
                warnings.warn("The property '" + name + "' has no effect in Varve");
            } else if (!name.equals(Materialization.KEEP_EXPIRED) && !name.equals(Rules.TTL)) {
                throw ErrorCode.INVALID.error("Unknown property '" + property.name() + "' of a materialized view");
            }
        }
        return List.copyOf(all.values());
    }
}
