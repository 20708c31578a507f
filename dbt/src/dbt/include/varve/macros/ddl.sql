{# Making, changing and dropping relations. #}

{% macro varve__get_columns_in_relation(relation) %}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{% endmacro %}

{% macro varve__drop_schema(relation) %}
  {% do run_query('drop database if exists ' ~ relation.without_identifier()) %}
{% endmacro %}

{% macro varve__rename_relation(from_relation, to_relation) %}
  {% do run_query('rename table ' ~ from_relation.render() ~ ' to ' ~ to_relation.render()) %}
{% endmacro %}

{% macro varve__create_view_as(relation, sql) %}
  {{ varve_header() }}
  create or replace view {{ relation.render() }} as
  {{ sql }}
{% endmacro %}

{% macro varve__create_table_as(temporary, relation, sql) %}
  {{ varve_header() }}
  {% if temporary %}
    drop temporary table if exists {{ relation.render() }};
    create temporary table {{ relation.render() }} as
  {% else %}
    create table {{ relation.render() }} {{ varve_table_clauses() }} as
  {% endif %}
  {{ sql }}
{% endmacro %}

{% macro varve_header() %}
  {% if config.get('contract') and config.get('contract').enforced %}
    {% do exceptions.raise_compiler_error('The Varve adapter does not enforce contracts') %}
  {% endif %}
  {{ config.get('sql_header') or '' }}
{% endmacro %}

{% macro varve_list(value) %}
  {{ return([value] if value is string else value or []) }}
{% endmacro %}

{# A model that merges gets its unique_key as a PRIMARY KEY, unless it says how its table is laid out. #}
{% macro varve_table_clauses() %}
  {% set keys = varve_list(config.get('keys')) %}
  {% set table_type = (config.get('table_type') or ('PRIMARY' if keys else 'DUPLICATE')) | upper %}
  {% if table_type not in ['DUPLICATE', 'PRIMARY', 'UNIQUE'] or (table_type != 'DUPLICATE' and not keys) %}
    {% do exceptions.raise_compiler_error("table_type must be DUPLICATE, or else PRIMARY or UNIQUE with 'keys'") %}
  {% elif config.get('materialized') == 'incremental' and config.get('incremental_strategy') in [none, 'merge']
      and not (keys or config.get('table_type') or config.get('partition_by') or varve_predicates()) %}
    {% set keys = varve_list(config.get('unique_key')) %}
    {% set table_type = 'PRIMARY' %}
  {% endif %}
  {% if keys %} {{ table_type }} key ({{ keys | join(', ') }}) {% endif %}
  {% if config.get('partition_by') %} partition by {{ varve_list(config.get('partition_by')) | join(', ') }} {% endif %}
  {% if config.get('distributed_by') %}
    distributed by hash ({{ varve_list(config.get('distributed_by')) | join(', ') }})
  {% elif keys %}
    {# Without it, a PRIMARY KEY would be MySQL's, which refuses a repeated key. #}
    distributed by {{ 'random' if table_type == 'DUPLICATE' else 'hash (' ~ keys | join(', ') ~ ')' }}
  {% endif %}
  {% if config.get('order_by') %} order by ({{ varve_list(config.get('order_by')) | join(', ') }}) {% endif %}
  {% for name, value in (config.get('properties') or {}).items() %}
    {{ 'properties (' if loop.first }}{{ adapter.text_literal(name) }} = {{ adapter.text_literal(value) }}{{ ')' if loop.last else ',' }}
  {% endfor %}
{% endmacro %}

{% macro varve__alter_column_type(relation, column_name, new_column_type) %}
  {% do run_query('alter table ' ~ relation.render() ~ ' modify column ' ~ adapter.quote(column_name) ~ ' ' ~ new_column_type) %}
{% endmacro %}

{% macro varve__alter_relation_add_remove_columns(relation, add_columns, remove_columns) %}
  {% set changes = [] %}
  {% for column in add_columns or [] %}
    {% do changes.append('add column ' ~ column.quoted ~ ' ' ~ column.data_type) %}
  {% endfor %}
  {% for column in remove_columns or [] %}
    {% do changes.append('drop column ' ~ column.quoted) %}
  {% endfor %}
  {% do run_query('alter table ' ~ relation.render() ~ ' ' ~ changes | join(', ')) %}
{% endmacro %}

{% macro varve__persist_docs(relation, model, for_relation, for_columns) %}
  {% if relation.is_view and (config.persist_relation_docs() or config.persist_column_docs()) %}
    {% do exceptions.warn('A view in Varve has no comments, so persist_docs leaves out ' ~ relation.render()) %}
  {% else %}
    {% set changes = [] %}
    {% if for_relation and config.persist_relation_docs() and model.description %}
      {% do changes.append('comment = ' ~ adapter.text_literal(model.description)) %}
    {% endif %}
    {% if for_columns and config.persist_column_docs() %}
      {% set stored = adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list %}
      {% for name, column in model.columns.items() if name | lower in stored %}
        {% do changes.append('modify column ' ~ adapter.quote(name) ~ ' comment ' ~ adapter.text_literal(column.description)) %}
      {% endfor %}
    {% endif %}
    {% if changes %}
      {% do run_query('alter table ' ~ relation.render() ~ ' ' ~ changes | join(', ')) %}
    {% endif %}
  {% endif %}
{% endmacro %}
