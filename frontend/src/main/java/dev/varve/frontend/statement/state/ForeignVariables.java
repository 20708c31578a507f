package dev.varve.frontend.statement.state;

import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The variables of Doris and StarRocks that Varve only accepts. SHOW VARIABLES leaves them out, and they read as NULL until they are set.
 */
final class ForeignVariables {
    /** They tune memory, parallelism, plans, caches and profiles, or allow what Varve always allows. */
    private static final Set<String> WITHOUT_EFFECT = Set.of("""
  exec_mem_limit query_mem_limit load_mem_limit insert_timeout insert_visible_timeout_ms query_delivery_timeout
  batch_size chunk_size parallel_fragment_exec_instance_num parallel_pipeline_task_num parallel_exchange_instance_num
  pipeline_dop pipeline_sink_dop max_pipeline_dop num_scanner_threads send_batch_parallelism enable_adaptive_sink_dop
  enable_pipeline_engine enable_pipeline_x_engine enable_vectorized_engine enable_local_shuffle enable_parallel_scan
  enable_nereids_planner enable_nereids_dml enable_fallback_to_original_planner enable_nereids_timeout
  nereids_timeout_second disable_nereids_rules enable_cost_based_join_reorder disable_join_reorder enable_cbo
  new_planner_optimize_timeout new_planner_agg_stage cbo_cte_reuse cbo_enable_low_cardinality_optimize
  disable_colocate_plan disable_colocate_join enable_bucket_shuffle_join prefer_join_method broadcast_row_limit
  auto_broadcast_join_threshold disable_streaming_preaggregations streaming_preaggregation_mode enable_sort_aggregate
  enable_fold_constant_by_be enable_common_expr_pushdown enable_inverted_index_query topn_opt_limit_threshold
  enable_two_phase_read_opt enable_short_circuit enable_global_runtime_filter enable_runtime_filter_prune
  max_scan_key_num max_pushdown_conditions_per_column enable_tablet_internal_parallel count_distinct_implementation
  enable_profile is_report_success profile_level pipeline_profile_level big_query_profile_threshold enable_async_profile
  enable_spill enable_force_spill enable_sort_spill enable_agg_spill enable_join_spill
  enable_sql_cache enable_partition_cache enable_file_cache enable_scan_datacache enable_populate_datacache
  enable_auto_analyze enable_query_queue workload_group resource_group warehouse
  forward_to_master forward_to_leader group_commit enable_memtable_on_sink_node partial_update_mode
  delete_without_partition allow_partition_column_nullable insert_max_filter_ratio""".split("\\s+"));

    /** Their many others of that kind are known by what they are about. */
    private static final Pattern FAMILIES_WITHOUT_EFFECT = Pattern.compile(
            "(?:cbo|pipeline|spill|streaming|hash_join|tablet_internal|query_cache(?=_(?:entry|force|hot|agg))|materialized_view|low_cardinality|full_sort|skew_join|interleaving|topn|scan|io_tasks|connector)_.+"
                    + "|.*runtime_filter.*|(?:enable|disable|force)_.*(?:_opt|optimiz|rewrite|push_?down|prun|reorder|_filter$|spill|join|agg|shuffle|pipeline|parallel|scan|dict|top_?n|profile|cte|bucket|materializ|group_execution|jit|predicate|flat_json|statistic|exchange|cache).*");

    /** They change answers, so only the values that Varve follows are taken. */
    private static final Map<String, String> FOLLOWED = Map.ofEntries(
            Map.entry("default_order_by_limit", "-1"), Map.entry("enable_insert_partial_update", "1|on|true"));

    /** The same, for switches that must stay off. */
    private static final Set<String> OFF = Set.of("""
  enable_decimal256 show_hidden_columns skip_delete_sign skip_delete_predicate skip_delete_bitmap
  skip_storage_engine_merge dry_run_query enable_strict_cast enable_groupby_use_output_alias
  group_by_and_having_use_alias_first""".split("\\s+"));

    private ForeignVariables() {}

    /** {@code given} is in lower case. Doris spells some names with a prefix until they are stable. */
    static Optional<SystemVariable> named(String given) {
        String name = given.replaceFirst("^experimental_", "");
        String followed = OFF.contains(name) ? "0|off|false" : FOLLOWED.get(name);
        if (followed == null
                && !WITHOUT_EFFECT.contains(name)
                && !FAMILIES_WITHOUT_EFFECT.matcher(name).matches()) {
            return Optional.empty();
        }
        return Optional.of(new SystemVariable(name, Value.NULL, SystemVariable.Kind.TEXT, (value, warnings) -> {
            if (followed == null) {
                warnings.accept("The variable '" + name + "' has no effect in Varve");
            } else if (!value.isNull()
                    && !ValueText.of(value).toLowerCase(Locale.ROOT).matches(followed)) {
                throw VarveException.notSupported(name + " = " + ValueText.of(value));
            }
            return value;
        }));
    }
}
