"""The adapter. Most of what it sends to Varve is in the macros of dbt.include.varve."""

import agate
from dbt.adapters.base import BaseRelation, available
from dbt.adapters.sql import SQLAdapter
from dbt.adapters.varve.connections import VarveConnectionManager
from dbt.adapters.varve.relation import VarveColumn, VarveRelation, quote_name
from dbt_common.exceptions import DbtDatabaseError
from pymysql.constants import ER

MOST_DIGITS = 38
MOST_PLACES = 30


class VarveAdapter(SQLAdapter):
    ConnectionManager = VarveConnectionManager
    Relation = VarveRelation
    Column = VarveColumn

    @classmethod
    def date_function(cls) -> str:
        return "current_date()"

    @classmethod
    def quote(cls, identifier: str) -> str:
        return quote_name(identifier)

    @available
    def text_literal(self, text: object) -> str:
        """Escaped as the connection's sql_mode needs."""
        return str(self.connections.get_thread_connection().handle.escape(str(text)))

    def get_columns_in_relation(self, relation: BaseRelation) -> list[VarveColumn]:
        """Unlike information_schema, SHOW COLUMNS knows temporary tables. A relation that is not there has no columns."""
        try:
            _, cursor = self.connections.add_select_query(f"show columns from {relation.render()}")
        except DbtDatabaseError as failure:
            if failure.__cause__ is not None and failure.__cause__.args[0] in (ER.BAD_DB_ERROR, ER.NO_SUCH_TABLE):
                return []
            raise
        return [VarveColumn(row[0], row[1]) for row in cursor.fetchall()]

    def valid_incremental_strategies(self) -> list[str]:
        return ["append", "merge", "delete+insert", "insert_overwrite"]

    def timestamp_add_sql(self, add_to: str, number: int = 1, interval: str = "hour") -> str:
        return f"{add_to} + interval {number} {interval}"

    @classmethod
    def convert_integer_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return cls.convert_number_type(agate_table, col_idx)

    @classmethod
    def convert_number_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        """The numbers of a seed stay exact, if a DECIMAL holds them."""
        values = agate_table.columns[col_idx].values_without_nulls()
        places = max((len(f"{value:f}".partition(".")[2].rstrip("0")) for value in values if not isinstance(value, int)), default=0)
        largest = max((abs(int(value)) for value in values), default=0)
        if places == 0 and largest < 2**63:
            return "bigint"
        fits = places <= MOST_PLACES and largest < 10 ** (MOST_DIGITS - places)
        return f"decimal({MOST_DIGITS}, {places})" if fits else "double"

    @classmethod
    def convert_datetime_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "datetime(6)"
