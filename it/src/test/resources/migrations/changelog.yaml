databaseChangeLog:
  - changeSet:
      id: shop
      author: varve
      changes:
        - createTable:
            tableName: customers
            remarks: who buys
            columns:
              - column: {name: id, type: bigint, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: name, type: varchar(40), constraints: {nullable: false, unique: true}}
              - column: {name: active, type: boolean, defaultValueBoolean: true}
              - column: {name: since, type: timestamp, defaultValueComputed: CURRENT_TIMESTAMP}
        - createTable:
            tableName: orders
            columns:
              - column: {name: id, type: int, constraints: {primaryKey: true}}
              - column: {name: customer, type: bigint}
              - column: {name: amount, type: "decimal(8, 2)"}
        - addForeignKeyConstraint:
            {constraintName: of_customer, baseTableName: orders, baseColumnNames: customer, referencedTableName: customers, referencedColumnNames: id}
        - createIndex: {indexName: by_amount, tableName: orders, columns: [column: {name: amount}]}
        - sql: INSERT INTO customers (name) VALUES ('first'); INSERT INTO orders VALUES (1, 1, 10)
  - changeSet:
      id: revenue
      author: varve
      preConditions:
        - tableExists: {tableName: orders}
        - columnExists: {tableName: orders, columnName: amount}
        - indexExists: {tableName: orders, indexName: by_amount}
        - foreignKeyConstraintExists: {foreignKeyTableName: orders, foreignKeyName: of_customer}
      changes:
        - renameColumn: {tableName: orders, oldColumnName: amount, newColumnName: total, columnDataType: "decimal(8, 2)"}
        - addColumn: {tableName: orders, columns: [column: {name: state, type: varchar(9), defaultValue: new}]}
        - createView: {viewName: revenue, selectQuery: "SELECT state, SUM(total) AS total FROM orders GROUP BY state"}
