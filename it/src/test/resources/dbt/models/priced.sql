{{ config(materialized=var('priced', 'view')) }}
select * from {{ source('raw', 'orders') }} where total > 0 -- A comment may end a model.
