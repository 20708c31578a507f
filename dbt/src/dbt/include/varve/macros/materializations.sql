{# Readers see a model's old rows or its new ones, and never a gap between them. #}

{% materialization table, adapter='varve' %}
  {% set existing = varve_begin() %}
  {% do varve_rebuild(existing, 'table', sql) %}
  {{ return(varve_end(existing, 'table')) }}
{% endmaterialization %}

{% materialization view, adapter='varve' %}
  {% set existing = varve_begin() %}
  {% do varve_rebuild(existing, 'view', sql) %}
  {{ return(varve_end(existing, 'view')) }}
{% endmaterialization %}

{% materialization incremental, adapter='varve' %}
  {% set strategy = adapter.get_incremental_strategy_macro(context, config.get('incremental_strategy') or 'default') %}
  {% set existing = varve_begin() %}
  {% if existing is none or existing.is_view or should_full_refresh() %}
    {% do varve_rebuild(existing, 'table', sql) %}
  {% else %}
    {% set batch = make_temp_relation(existing) %}
    {% do run_query(get_create_table_as_sql(true, batch, sql)) %}
    {% do adapter.expand_target_column_types(from_relation=batch, to_relation=existing) %}
    {% set columns = process_schema_changes(incremental_validate_on_schema_change(config.get('on_schema_change')), batch, existing) %}
    {% call statement('main') %}
      {{ strategy({
        'target_relation': existing,
        'temp_relation': batch,
        'unique_key': config.get('unique_key'),
        'dest_columns': columns or adapter.get_columns_in_relation(existing),
        'incremental_predicates': varve_predicates()}) }}
    {% endcall %}
  {% endif %}
  {{ return(varve_end(existing, 'table')) }}
{% endmaterialization %}

{% macro varve_begin() %}
  {% do run_hooks(pre_hooks, inside_transaction=false) %}
  {% do run_hooks(pre_hooks, inside_transaction=true) %}
  {{ return(load_cached_relation(this)) }}
{% endmacro %}

{# A grant belongs to a name, so it outlasts a rebuild. #}
{% macro varve_end(existing, type) %}
  {% set built = this.incorporate(type=type) %}
  {% do apply_grants(built, config.get('grants'), should_revoke=true) %}
  {% do persist_docs(built, model) %}
  {% do run_hooks(post_hooks, inside_transaction=true) %}
  {% do adapter.commit() %}
  {% do run_hooks(post_hooks, inside_transaction=false) %}
  {{ return({'relations': [built]}) }}
{% endmacro %}

{% macro varve_rebuild(existing, type, sql) %}
  {% set built = this.incorporate(type=type) %}
  {% set in_place = existing is none or (existing.is_view and built.is_view) %}
  {% set draft = built if in_place else make_intermediate_relation(built) %}
  {% if not in_place %}
    {% do drop_relation_if_exists(load_cached_relation(draft)) %}
  {% endif %}
  {% call statement('main') %}
    {{ get_create_view_as_sql(draft, sql) if built.is_view else get_create_table_as_sql(false, draft, sql) }}
  {% endcall %}
  {% if not in_place and existing.is_table and built.is_table %}
    {% do run_query('alter table ' ~ built.render() ~ ' replace with table ' ~ adapter.quote(draft.identifier) ~ " properties ('swap' = 'false')") %}
  {% elif not in_place %}
    {% set old = make_backup_relation(built, existing.type) %}
    {% do drop_relation_if_exists(load_cached_relation(old)) %}
    {% do run_query('rename table ' ~ built.render() ~ ' to ' ~ old.render() ~ ', ' ~ draft.render() ~ ' to ' ~ built.render()) %}
    {% do adapter.drop_relation(old) %}
    {% do adapter.cache_dropped(existing) %}
  {% endif %}
{% endmacro %}
