{{ config(materialized='view') }}
select
  {{ dbt.concat(["'a'", "'b'"]) }} as joined,
  {{ dbt.length("'é'") }} as letters,
  {{ dbt.hash("'a'") }} as hashed,
  {{ dbt.dateadd('month', 1, "date '2031-01-31'") }} as later,
  {{ dbt.datediff("'2030-12-31'", "'2031-01-01'", 'year') }} as years,
  {{ dbt.last_day("date '2031-02-03'", 'month') }} as last,
  {{ dbt.split_part("'a,b'", "','", 2) }} as part,
  {{ dbt.cast_bool_to_text(dbt.bool_or('active')) }} as anyone,
  {{ dbt.listagg('id', "'-'", 'order by id desc', 2) }} as ids,
  cast('1.5' as {{ dbt.type_numeric() }}) + cast(1 as {{ dbt.type_int() }}) as number,
  cast('2031-01-01' as {{ dbt.type_timestamp() }}) < {{ dbt.date(2031, 1, 2) }} as earlier
from {{ ref('customers') }}
