{# What dbt asks about the catalog. #}

{% macro varve__list_schemas(database) %}
  {{ return(run_query('show databases')) }}
{% endmacro %}

{% macro varve__check_schema_exists(information_schema, schema) %}
  {{ return(run_query('select count(*) from information_schema.schemata where schema_name = ' ~ adapter.text_literal(schema))) }}
{% endmacro %}

{% macro varve__list_relations_without_caching(schema_relation) %}
  {% set sql %}
    select {{ adapter.text_literal(schema_relation.database) }}, table_name, table_schema, if(table_type = 'BASE TABLE', 'table', 'view')
    from information_schema.tables
    where table_schema = {{ adapter.text_literal(schema_relation.schema) }}
  {% endset %}
  {{ return(run_query(sql)) }}
{% endmacro %}

{% macro varve__get_catalog(information_schema, schemas) %}
  {% set sql %}
    select
      {{ adapter.text_literal(information_schema.database) }} as table_database,
      t.table_schema as table_schema,
      t.table_name as table_name,
      t.table_type as table_type,
      if(t.table_type = 'BASE TABLE', nullif(t.table_comment, ''), null) as table_comment,
      c.column_name as column_name,
      c.ordinal_position as column_index,
      c.column_type as column_type,
      nullif(c.column_comment, '') as column_comment,
      null as table_owner
    from information_schema.tables t
    join information_schema.columns c on c.table_schema = t.table_schema and c.table_name = t.table_name
    where lower(t.table_schema) in ({% for schema in schemas %}{{ adapter.text_literal(schema | lower) }}{{ ', ' if not loop.last }}{% endfor %})
    order by c.ordinal_position
  {% endset %}
  {{ return(run_query(sql)) }}
{% endmacro %}

{# The columns by which a new row replaces a stored one, in lower case. #}
{% macro varve_replacing_key(relation) %}
  {% set sql %}
    select lower(s.column_name)
    from information_schema.tables_config t
    join information_schema.statistics s on s.table_schema = t.table_schema and s.table_name = t.table_name and s.index_name = 'PRIMARY'
    where t.table_model = 'PRIMARY_KEYS' and {{ varve_is_about(relation, 't') }}
  {% endset %}
  {{ return(run_query(sql).columns[0].values() | list) }}
{% endmacro %}

{# An account of any host goes by its bare name. #}
{% macro varve__get_show_grant_sql(relation) %}
  select regexp_replace(grantee, '^.([A-Za-z_][A-Za-z0-9_]*).@.%.$', '$1') as grantee, lower(privilege_type) as privilege_type
  from information_schema.table_privileges p
  where {{ varve_is_about(relation, 'p') }} and replace(grantee, '''', '') <> current_user()
{% endmacro %}

{% macro varve_is_about(relation, alias) -%}
  {{ alias }}.table_schema = {{ adapter.text_literal(relation.schema) }} and {{ alias }}.table_name = {{ adapter.text_literal(relation.identifier) }}
{%- endmacro %}

{# An account that cannot see the grants of others would leave standing those that a model no longer names. #}
{% macro varve__apply_grants(relation, grant_config, should_revoke) %}
  {% if grant_config and not run_query("select 1 from information_schema.user_privileges where privilege_type = 'CREATE USER'").rows %}
    {% do exceptions.raise_compiler_error("The config 'grants' needs an account with CREATE USER, which alone sees what to revoke. Use GRANT in a post_hook instead") %}
  {% endif %}
  {% do dbt.default__apply_grants(relation, grant_config, true) %}
{% endmacro %}
