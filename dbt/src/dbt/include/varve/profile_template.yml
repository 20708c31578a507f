fixed:
  type: varve
prompts:
  host: { default: 127.0.0.1 }
  port: { default: 9030, type: int }
  user: { default: root }
  password: { default: "", hide_input: true }
  schema: { hint: the Varve database that dbt builds in }
  threads: { default: 4, type: int }
