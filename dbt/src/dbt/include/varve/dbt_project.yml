name: dbt_varve
config-version: 2
macro-paths: [macros]
