{# dbt's portable functions, where its own spelling is not Varve's. #}

{% macro varve__current_timestamp() -%} now(6) {%- endmacro %}

{% macro varve__concat(fields) -%} concat({{ fields | join(', ') }}) {%- endmacro %}

{% macro varve__length(expression) -%} char_length({{ expression }}) {%- endmacro %}

{% macro varve__bool_or(expression) -%} max(({{ expression }}) <> 0) {%- endmacro %}

{% macro varve__cast_bool_to_text(field) -%} case ({{ field }}) <> 0 when 1 then 'true' when 0 then 'false' end {%- endmacro %}

{% macro varve__dateadd(datepart, interval, from_date_or_timestamp) -%}
  timestampadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}

{# It counts the boundaries that lie between, not the whole units. #}
{% macro varve__datediff(first_date, second_date, datepart) -%}
  timestampdiff({{ datepart }}, {{ dbt.date_trunc(datepart, 'cast(' ~ first_date ~ ' as datetime(6))') }}, {{ dbt.date_trunc(datepart, 'cast(' ~ second_date ~ ' as datetime(6))') }})
{%- endmacro %}

{% macro varve__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {%- set values = 'array_agg(' ~ measure ~ ' ' ~ (order_by_clause or '') ~ ')' -%}
  array_join({{ 'array_slice(' ~ values ~ ', 1, ' ~ limit_num ~ ')' if limit_num else values }}, {{ delimiter_text }})
{%- endmacro %}

{% macro varve__date(year, month, day) -%} date '{{ modules.datetime.date(year, month, day).isoformat() }}' {%- endmacro %}
