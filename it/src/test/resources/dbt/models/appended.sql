{{ config(partition_by="date_trunc('day', day)", order_by='id', properties={'partition_ttl': '36500 DAY'}, on_schema_change='append_new_columns') }}
select * from {{ source('raw', 'orders') }}
{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}
