{{ config(materialized='table', keys='customer', grants={'select': [var('reader', 'first')]}) }}
with sums as (select customer, sum(total) as total from {{ ref('priced') }} group by customer)
select * from sums
