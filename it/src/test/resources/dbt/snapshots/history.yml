snapshots:
  - name: history
    relation: source('raw', 'orders')
    config: { unique_key: id, strategy: check, check_cols: [total], hard_deletes: new_record }
