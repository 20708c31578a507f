{{ config(unique_key='customer', incremental_strategy='delete+insert', post_hook="select 1; {{ var('hook', 'select 2') }}") }}
select id, customer, total from {{ source('raw', 'orders') }}
