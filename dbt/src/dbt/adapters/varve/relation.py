"""Tables, views and columns, as dbt's macros see them."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from dbt.adapters.base import BaseRelation, Column

UNLIMITED = 2**31
INTEGERS = ("tinyint", "smallint", "mediumint", "int", "integer", "bigint", "largeint")


def quote_name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


@dataclass(frozen=True, eq=False, repr=False)
class VarveRelation(BaseRelation):
    quote_character: str = "`"

    def quoted(self, identifier: str) -> str:
        return quote_name(identifier)


@dataclass
class VarveColumn(Column):
    """Its dtype is the whole type, as SHOW COLUMNS spells it."""

    TYPE_LABELS: ClassVar[dict[str, str]] = {"STRING": "TEXT", "TIMESTAMP": "DATETIME(6)", "FLOAT": "DOUBLE", "INTEGER": "INT"}

    @property
    def quoted(self) -> str:
        return quote_name(self.column)

    @property
    def data_type(self) -> str:
        return self.dtype

    def _kind(self) -> str:
        return re.split(r"\W", self.dtype.lower())[0]

    def is_string(self) -> bool:
        return self._kind() in ("char", "varchar", "text")

    def is_integer(self) -> bool:
        return self._kind() in INTEGERS

    def is_numeric(self) -> bool:
        return self._kind() == "decimal"

    def string_size(self) -> int:
        size = re.search(r"\((\d+)\)", self.dtype)
        return int(size[1]) if size else UNLIMITED

    @classmethod
    def string_type(cls, size: int) -> str:
        return "text" if size == UNLIMITED else f"varchar({size})"

    def literal(self, value: Any) -> str:
        return f"cast({value} as {self.data_type})"
