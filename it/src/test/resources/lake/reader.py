"""Answers requests with PyIceberg, one line of JSON for each. Values are spelled as Trino's protocol spells them."""

import base64
import datetime
import decimal
import json
import sys

import pyarrow
from pyiceberg.catalog import load_catalog


def spelled(value):
    if isinstance(value, dict):
        return [spelled(field) for field in value.values()]
    if isinstance(value, list):
        return [spelled(item) for item in value]
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "microseconds")
    return value.isoformat() if isinstance(value, datetime.date) else value


def answer(request):
    catalog = load_catalog(
        "varve",
        uri=request["uri"],
        auth={"type": "basic", "basic": {"username": "reader", "password": request["password"]}},
        **{"s3.endpoint": sys.argv[1], "s3.region": "us-east-1", "s3.access-key-id": "test", "s3.secret-access-key": "test-secret"},
    )
    if request["action"] == "list":
        return [[name] for _, name in catalog.list_tables("db")]
    table = catalog.load_table(("db", request["table"]))
    if request["action"] == "write":
        table.append(pyarrow.table({"k": pyarrow.array([0], pyarrow.int32())}))
        return []
    return spelled(table.scan(row_filter=request["filter"]).to_arrow().sort_by("k").to_pylist())


for line in sys.stdin:
    try:
        reply = {"rows": answer(json.loads(line))}
    except Exception as failure:
        reply = {"error": f"{type(failure).__name__}: {failure}"}
    print(json.dumps(reply), flush=True)
