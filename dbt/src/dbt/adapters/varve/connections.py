"""Profiles, and connections through PyMySQL."""

import ssl
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Iterator, Optional

import pymysql
from dbt.adapters.contracts.connection import AdapterResponse, Connection, ConnectionState, Credentials
from dbt.adapters.exceptions import FailedToConnectError
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.exceptions import DbtConfigError, DbtDatabaseError
from pymysql.constants import CLIENT, FIELD_TYPE

CATALOG = "internal"
TYPE_NAMES: dict[int, str] = {code: name.lower() for name, code in vars(FIELD_TYPE).items() if name.isupper()}


@dataclass
class VarveCredentials(Credentials):
    """What dbt calls a schema is a database of Varve, and dbt's database is Varve's one catalog."""

    database: str = CATALOG
    schema: str = ""
    host: str = "127.0.0.1"
    port: int = 9030
    user: str = "root"
    password: str = field(default="", repr=False)
    ssl_ca: Optional[str] = None

    _ALIASES = {"username": "user", "server": "host"}

    def __post_init__(self) -> None:
        if not self.schema or self.database != CATALOG:
            raise DbtConfigError("Give the name of the Varve database as the profile's 'schema', and leave 'database' out")

    @property
    def type(self) -> str:
        return "varve"

    @property
    def unique_field(self) -> str:
        return self.host

    def _connection_keys(self) -> tuple[str, ...]:
        return ("host", "port", "user", "database", "schema", "ssl_ca")

    def connect(self) -> Any:
        verified = {"ssl": ssl.create_default_context(cafile=self.ssl_ca)} if self.ssl_ca else {}
        return pymysql.connect(
            host=self.host,
            port=self.port,
            user=self.user,
            password=self.password.encode(),
            autocommit=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
            cursorclass=ScriptCursor,
            **verified,
        )


class ScriptCursor(pymysql.cursors.Cursor):
    """Runs all the statements of a text, so that an error of any is raised. It keeps the last result, and counts the rows of all."""

    rowcount: int

    def execute(self, query: str, args: Any = None) -> int:
        rows: int = super().execute(query, args)
        while self.nextset():
            rows += self.rowcount
        self.rowcount = rows
        return rows


class VarveConnectionManager(SQLConnectionManager):
    TYPE = "varve"

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        if connection.state != ConnectionState.OPEN:
            try:
                connection.handle = connection.credentials.connect()
            except (pymysql.Error, OSError) as failure:
                connection.handle = None
                connection.state = ConnectionState.FAIL
                raise FailedToConnectError(str(failure)) from failure
            connection.state = ConnectionState.OPEN
        return connection

    @contextmanager
    def exception_handler(self, sql: str) -> Iterator[None]:
        try:
            yield
        except pymysql.Error as failure:
            # A script may have stopped inside its own transaction. dbt closes the connection of a failed node, which rolls that back.
            raise DbtDatabaseError(": ".join(map(str, failure.args))) from failure

    def cancel(self, connection: Connection) -> None:
        with connection.credentials.connect() as other:
            other.cursor().execute("KILL QUERY %s", [connection.handle.thread_id()])

    @classmethod
    def get_response(cls, cursor: Any) -> AdapterResponse:
        return AdapterResponse(_message=f"OK {cursor.rowcount}", code="OK", rows_affected=cursor.rowcount)

    @classmethod
    def data_type_code_to_name(cls, type_code: int | str) -> str:
        return TYPE_NAMES[int(type_code)]

    # DDL would end a transaction around a whole model. Each step commits by itself, and a script that must be atomic says so.
    def add_begin_query(self) -> None:
        pass

    def add_commit_query(self) -> None:
        pass
