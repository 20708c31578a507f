shop:
  target: test
  outputs:
    test:
      type: varve
      host: 127.0.0.1
      port: "{{ env_var('PORT') | int }}"
      user: builder
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      schema: marts
      threads: 4
