"""Makes the user's SQL mean in DuckDB what it should over a frame or a file.

DuckDB ignores the case of names, and sees neither a column's time zone nor its categories' order.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
import sqlglot
from sqlglot import exp

from sqleval.errors import Error, find_column, listed
from sqleval.files.table import caseless, identifier
from sqleval.planning.call import Call


def refuse_unreadable(texts: Iterable[str]) -> None:
    """Raises for SQL that is not DuckDB's. A warehouse judges SQL in its own dialect itself."""
    for text in texts:
        try:
            sqlglot.parse_one(text, read="duckdb")
        except sqlglot.errors.SqlglotError as error:
            raise Error(f"Cannot read the SQL {text!r}: {str(error).splitlines()[0]}") from None


class UserSQL:
    def __init__(self, call: Call, dtypes: Mapping[str, Any], source: str) -> None:
        self.texts, self.dtypes = call.sql, dtypes
        known = set(map(caseless, dtypes))
        # This maps each name as the SQL writes it to its column, which is found as `label` is.
        self.columns = {
            name: find_column(name, dtypes, source)
            for name in [*call.mentioned, *call.times]
            if caseless(name) in known
        }

    def renamed(self, table: str) -> tuple[str, dict[str, str]]:
        """Returns the table under the names that the SQL uses, and new names for columns that
        clash.

        DuckDB ignores case, so "p" and "P" cannot both keep their names.
        """
        owners: dict[str, tuple[str, str]] = {}
        for name, column in self.columns.items():
            _, other = owners.setdefault(name.lower(), (name, column))
            if other != column:
                raise Error(f"SQL cannot tell {listed([other, column])} apart. Rename one of them.")
        moved = {}
        for i, column in enumerate(self.dtypes):
            if owners.setdefault(column.lower(), (column, column))[1] != column:
                moved[column] = f"sqleval_column_{i}"
        if not moved and len(owners) == len(self.dtypes):
            return table, {}
        places = {column: i for i, column in enumerate(self.dtypes, 1)}
        pairs = [*owners.values(), *((name, column) for column, name in moved.items())]
        picks = ", ".join(f"#{places[column]} as {identifier(name)}" for name, column in pairs)
        return f"(select {picks} from {table})", moved

    def zone(self) -> str | None:
        """Returns the one time zone of the columns in the SQL, or raises if they have several.

        DuckDB reads every time in the session's zone, so the SQL can use only one.
        """
        zones = {
            zone: column
            for column in self.columns.values()
            if (zone := getattr(self.dtypes[column], "time_zone", None))
        }
        if len(zones) > 1:
            raise Error(
                f"The SQL uses {listed(zones.values())}, whose time zones differ "
                f"({listed(zones)}). Convert them to one zone first."
            )
        return next(iter(zones), None)

    def refuse_order_of_categories(self) -> None:
        """Raises if the SQL orders ordered categories, which DuckDB would compare as text.

        As text, "high" is less than "low".
        """
        ordered = {
            name
            for name, column in self.columns.items()
            if isinstance(dtype := self.dtypes[column], pl.Enum)
            and not dtype.categories.is_sorted()
        }
        if not ordered:
            return
        orderings = exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.Least, exp.Greatest
        for text in self.texts:
            for node in sqlglot.parse_one(text, read="duckdb").find_all(exp.Column):
                if node.name in ordered and isinstance(node.parent, orderings):
                    raise Error(
                        f'SQL does not know the order of the categories in "{node.name}". '
                        f"List the ones that you mean, as in {node.name} in ('a', 'b')."
                    )


def may_vary(text: str) -> bool:
    """Returns whether a condition or an expression could give other values when run again."""
    return bool(re.search(r"\b(random|nextval|\w*uuid\w*|over)\s*\(|\bselect\b", text, re.I))
