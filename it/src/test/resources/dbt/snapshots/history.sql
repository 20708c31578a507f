{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols=['total'], hard_deletes='new_record') }}
select *, '--avoid it' as remark from {{ source('raw', 'orders') }}
{% endsnapshot %}
