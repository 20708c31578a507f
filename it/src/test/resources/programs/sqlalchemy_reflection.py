"""Reflects the shop database with SQLAlchemy, and queries through what it found."""
import sys
import warnings

import sqlalchemy as sa

# SQLAlchemy skips the partitioning clause, with this warning.
warnings.filterwarnings("ignore", "Unknown schema content")
port, certificate = sys.argv[1:]
engine = sa.create_engine(
    f"mysql+pymysql://app:secret@127.0.0.1:{port}/shop", connect_args={"ssl": {"ca": certificate}} if certificate else {})
inspector = sa.inspect(engine)
assert "shop" in inspector.get_schema_names()
assert inspector.get_table_names() == ["orders"]
assert inspector.get_view_names() == ["dear"]
assert [column["name"] for column in inspector.get_columns("dear")] == ["id", "price"]
assert inspector.get_pk_constraint("orders")["constrained_columns"] == ["id", "ts"]
assert inspector.get_foreign_keys("orders") == []
assert not inspector.has_table("missing")

orders = sa.Table("orders", sa.MetaData(), autoload_with=engine)
assert orders.c.price.comment == "net"
print(*(f"{column.name} {type(column.type).__name__} {column.nullable}" for column in orders.columns), sep=", ")
with engine.connect() as connection:
    assert bool(connection.execute(sa.text("SHOW STATUS LIKE 'Ssl_version'")).one()[1]) == bool(certificate)
    print(connection.execute(sa.select(sa.func.sum(orders.c.price)).where(orders.c.id > 0)).scalar())
