sources:
  - name: raw
    tables:
      - name: orders

models:
  - name: revenue
    description: "What each customer's orders are worth \\ in all."
    config:
      persist_docs: { relation: true, columns: true }
    columns:
      - name: customer
        description: Who ordered.
        data_tests:
          - unique
          - not_null
          - relationships:
              arguments: { to: "ref('customers')", field: id }
      - name: total
        data_tests:
          - not_null:
              config: { store_failures: true }

unit_tests:
  - name: revenue_is_summed
    model: revenue
    given:
      - input: ref('priced')
        rows: [{ customer: 1, total: 1.5, note: a, day: 2031-01-01 }, { customer: 1, total: 2 }]
    expect:
      rows: [{ customer: 1, total: 3.5 }]
