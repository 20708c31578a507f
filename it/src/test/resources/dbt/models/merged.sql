{{ config(unique_key=['id', 'customer'], partition_by="date_trunc('month', day)", merge_exclude_columns=['note']) }}
select id, customer, day, total, note from {{ source('raw', 'orders') }}
