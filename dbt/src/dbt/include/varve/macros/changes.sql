{# How the rows of an incremental model or a snapshot reach its table. Each way is one commit. #}

{% macro varve_predicates() %}
  {{ return(varve_list(config.get('incremental_predicates') or config.get('predicates'))) }}
{% endmacro %}

{% macro varve_insert(target, source, names) %}
  insert into {{ target.render() }} ({{ names | join(', ') }})
  select {{ names | join(', ') }} from {{ source.render() }} as DBT_INTERNAL_SOURCE
{% endmacro %}

{% macro varve_names(arg_dict) %}
  {{ return(arg_dict.dest_columns | map(attribute='quoted') | list) }}
{% endmacro %}

{% macro varve_match(arg_dict) %}
  {% for key in varve_list(arg_dict.unique_key) %}
    {{ 'and' if not loop.first }} DBT_INTERNAL_DEST.{{ key }} = DBT_INTERNAL_SOURCE.{{ key }}
  {% endfor %}
  {% for predicate in arg_dict.incremental_predicates %} and ({{ predicate }}) {% endfor %}
{% endmacro %}

{% macro varve__get_incremental_default_sql(arg_dict) %}
  {{ varve__get_incremental_merge_sql(arg_dict) }}
{% endmacro %}

{% macro varve__get_incremental_append_sql(arg_dict) %}
  {{ varve_insert(arg_dict.target_relation, arg_dict.temp_relation, varve_names(arg_dict)) }}
{% endmacro %}

{# Where the unique_key is the table's PRIMARY KEY, an INSERT is the whole merge, unless it would empty a column that the model no longer has. #}
{% macro varve__get_incremental_merge_sql(arg_dict) %}
  {% set table, batch = arg_dict.target_relation, arg_dict.temp_relation %}
  {% set keys = varve_list(arg_dict.unique_key) | map('lower') | map('trim', '`') | sort %}
  {% set only, excluded = config.get('merge_update_columns'), config.get('merge_exclude_columns') %}
  {% set whole_rows = arg_dict.dest_columns | length == adapter.get_columns_in_relation(table) | length %}
  {% if not keys or (whole_rows and keys == varve_replacing_key(table) | sort and not (only or excluded or arg_dict.incremental_predicates)) %}
    {{ varve__get_incremental_append_sql(arg_dict) }}
  {% else %}
    {% set fresh = make_temp_relation(table, '__dbt_new') %}
    {# The new rows are chosen first, since the update may change what a predicate says. #}
    {{ get_create_table_as_sql(true, fresh, 'select * from ' ~ batch.render() ~ ' as DBT_INTERNAL_SOURCE where not exists (select 1 from '
        ~ table.render() ~ ' as DBT_INTERNAL_DEST where ' ~ varve_match(arg_dict) ~ ')') }};
    start transaction;
    {% for name in get_merge_update_columns(only, excluded, arg_dict.dest_columns) if name | lower | trim('`') not in keys %}
      {% if loop.first %}
        update {{ table.render() }} as DBT_INTERNAL_DEST join {{ batch.render() }} as DBT_INTERNAL_SOURCE on {{ varve_match(arg_dict) }} set
      {% endif %}
      DBT_INTERNAL_DEST.{{ name }} = DBT_INTERNAL_SOURCE.{{ name }}{{ ';' if loop.last else ',' }}
    {% endfor %}
    {{ varve_insert(table, fresh, varve_names(arg_dict)) }};
    commit
  {% endif %}
{% endmacro %}

{% macro varve__get_incremental_delete_insert_sql(arg_dict) %}
  start transaction;
  {% if arg_dict.unique_key %}
    delete DBT_INTERNAL_DEST from {{ arg_dict.target_relation.render() }} as DBT_INTERNAL_DEST
    where exists (select 1 from {{ arg_dict.temp_relation.render() }} as DBT_INTERNAL_SOURCE where {{ varve_match(arg_dict) }});
  {% endif %}
  {{ varve__get_incremental_append_sql(arg_dict) }};
  commit
{% endmacro %}

{# It replaces the partitions that the new rows belong to. #}
{% macro varve__get_incremental_insert_overwrite_sql(arg_dict) %}
  {% set names = varve_names(arg_dict) | join(', ') %}
  insert /*+ set_var(dynamic_overwrite = true) */ overwrite {{ arg_dict.target_relation.render() }} ({{ names }})
  select {{ names }} from {{ arg_dict.temp_relation.render() }}
{% endmacro %}

{% macro varve__snapshot_merge_sql(target, source, insert_cols) %}
  {% set names = config.get('snapshot_table_column_names') or get_snapshot_table_column_names() %}
  start transaction;
  update {{ target.render() }} as kept join {{ source.render() }} as staged on staged.{{ names.dbt_scd_id }} = kept.{{ names.dbt_scd_id }}
  set kept.{{ names.dbt_valid_to }} = staged.{{ names.dbt_valid_to }}
  where staged.dbt_change_type in ('update', 'delete')
    and (kept.{{ names.dbt_valid_to }} is null or kept.{{ names.dbt_valid_to }} = {{ config.get('dbt_valid_to_current') or 'null' }});
  {{ varve_insert(target, source, insert_cols) }}
  where dbt_change_type = 'insert'
    and not exists (select 1 from {{ target.render() }} as kept where kept.{{ names.dbt_scd_id }} = DBT_INTERNAL_SOURCE.{{ names.dbt_scd_id }});
  commit
{% endmacro %}

{# In MySQL's dialect a comment needs a space after its dashes, which two of dbt's own lack. The user's query stays as it is. #}
{% macro varve__snapshot_staging_table(strategy, source_sql, target_relation) %}
  {{ dbt.default__snapshot_staging_table(strategy, source_sql, target_relation).split(source_sql)
      | map('replace', '--avoid ', '-- avoid ') | join(source_sql) }}
{% endmacro %}

{% macro varve__snapshot_hash_arguments(args) -%}
  md5(concat_ws('|'{% for arg in args %}, coalesce(cast({{ arg }} as char), ''){% endfor %}))
{%- endmacro %}

{% macro varve__snapshot_string_as_time(timestamp) -%}
  cast({{ adapter.text_literal(timestamp) }} as datetime(6))
{%- endmacro %}
