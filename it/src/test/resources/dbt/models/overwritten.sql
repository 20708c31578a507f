{{ config(incremental_strategy='insert_overwrite', partition_by="date_trunc('day', day)") }}
select id, day, total from {{ source('raw', 'orders') }}
