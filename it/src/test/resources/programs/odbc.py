"""Reads the catalog and runs prepared statements through MariaDB's ODBC driver."""
import datetime
import decimal
import sys

import pyodbc

port, certificate = sys.argv[1:]
connection = pyodbc.connect(
    f"DRIVER={{MariaDB Unicode}};SERVER=127.0.0.1;PORT={port};UID=app;PWD=secret;DATABASE=shop;CHARSET=utf8mb4"
    + (f";SSLCA={certificate}" if certificate else ""))
cursor = connection.cursor()
assert bool(cursor.execute("SHOW STATUS LIKE 'Ssl_version'").fetchone()[1]) == bool(certificate)
assert {row.table_name: row.table_type for row in cursor.tables(catalog="shop")} == {"orders": "TABLE", "dear": "VIEW"}
assert [row.column_name for row in cursor.statistics("orders")] == ["id", "ts"]
assert cursor.foreignKeys("orders").fetchall() == []
print(*(f"{row.column_name} {row.data_type}" for row in cursor.columns("orders")), sep=", ")

row = (9, datetime.datetime(2031, 5, 6, 7, 8, 9), "杭州", decimal.Decimal("0.25"))
assert cursor.execute("INSERT INTO orders VALUES (?, ?, ?, ?)", row).rowcount == 1
assert tuple(cursor.execute("SELECT * FROM orders WHERE ts = ? LIMIT ?", row[1], 1).fetchone()) == row
connection.rollback()
print(cursor.execute("SELECT COUNT(*) FROM orders").fetchval())
