"""Runs relations in PostgreSQL and Redshift, through psycopg, psycopg2 or redshift_connector."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import polars as pl

from sqleval.compile.sql.statements import render
from sqleval.engines.warehouses import types
from sqleval.engines.warehouses.base import Warehouse
from sqleval.errors import EngineError
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.sweeps.strategies import PostgresStrategy, Strategy

# Doubles must come back whole, times in the form that drivers read, and a backslash must be only
# text. The rollback undoes all of this.
_SETTINGS = {
    "postgres": [
        "extra_float_digits = 3",
        "DateStyle = ISO",
        "IntervalStyle = postgres",
        "standard_conforming_strings = on",
    ],
    "redshift": ["extra_float_digits = 2"],
}
_NO_STATISTICS = 200  # With no statistics, the planner assumes this many distinct values.
_LONGEST_ARRAY = 10**8  # An array holds up to 1 GB.
# With the default 4 MB, the tally of buckets spills to disk. And the planner does not know that the
# search is dear, so it would not share out the scan. These last until the rollback.
_FOR_BUCKETS = """
SELECT set_config(name, CASE name WHEN 'work_mem' THEN '64MB' ELSE '0.001' END, true)
FROM pg_catalog.pg_settings
WHERE name = 'parallel_tuple_cost' OR CASE name WHEN 'work_mem' THEN setting::bigint < 65536 END"""
_FIRST_OWN_TYPE = 16384  # A type with a lower number is built in.
# These steps of a plan may give other rows each time. Ties decide what a limit or a window gives.
_VARYING = re.compile("(CTE|Sample|Foreign|Function) Scan|Limit|WindowAgg|Unique")


def _local(dialect: str) -> list[str]:
    """Returns the commands that apply the settings until the transaction ends."""
    return [f"SET LOCAL {setting}" for setting in _SETTINGS.get(dialect, [])]


class Postgres(Warehouse):
    in_snapshot = False

    def is_idle(self) -> bool:
        return self.con.info.transaction_status == 0

    @property
    def asks_by_name(self) -> bool:  # type: ignore[override]
        """Returns False in a caller's Redshift transaction, as a failure would abort it."""
        return self.dialect != "redshift" or self.in_snapshot

    @contextmanager
    def attempt(self) -> Iterator[None]:
        is_saved = self.dialect != "redshift"
        if is_saved:
            self.ask(self.send, "SAVEPOINT sqleval_attempt")
        try:
            yield
        except EngineError:
            if is_saved:
                again = ["ROLLBACK TO SAVEPOINT sqleval_attempt"]
            else:
                again = ["ROLLBACK", "BEGIN", *_local(self.dialect)]
            with suppress(EngineError):
                for command in again:
                    self.ask(self.send, command)
            raise

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """Holds a transaction of the call's own, or a savepoint in the caller's."""
        idle = self.ask(lambda _: self.is_idle(), "BEGIN")
        if not idle and self.dialect == "redshift":  # Redshift has no savepoints.
            yield self
            return
        self.in_snapshot = True
        commands = _local(self.dialect)
        if self.dialect == "postgres" and self.con.info.server_version >= 110000:
            commands.append("SET LOCAL jit = off")  # Compiling takes longer than it saves.
        if idle and self.dialect == "postgres":  # Redshift's transactions are all snapshots.
            commands.insert(0, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        if not idle:
            self.ask(self.send, "SAVEPOINT sqleval")
        elif self.con.autocommit:
            self.ask(self.send, "BEGIN")
        try:
            for command in commands:
                self.ask(self.send, command)
            yield self
        finally:
            if getattr(self.con, "closed", False):
                pass
            elif not idle:
                self.ask(self.send, "ROLLBACK TO SAVEPOINT sqleval; RELEASE SAVEPOINT sqleval")
            elif self.con.autocommit:
                self.ask(self.send, "ROLLBACK")
            else:
                self.ask(lambda _: self.con.rollback(), "ROLLBACK")

    def schema(self, sql: str) -> dict[str, Any]:
        """Returns each column's Polars type. An enum's has its labels in their order."""
        description, _ = self.rows(sql)
        return {
            field[0]: self._enum(field[1]) or types.described(field, self.dialect)
            for field in description
        }

    def _enum(self, code: int) -> pl.Enum | None:
        if self.dialect != "postgres" or code < _FIRST_OWN_TYPE:
            return None
        _, labels = self.rows(
            f"SELECT enumlabel::text FROM pg_catalog.pg_enum WHERE enumtypid = {code:d}"
            " ORDER BY enumsortorder"
        )
        return pl.Enum([label for (label,) in labels]) if labels else None

    def may_vary(self, rows: str) -> bool:
        """Reads the plan, in which a CTE stays a step if it calls a volatile function."""
        if self.dialect != "postgres":
            return False
        _, plan = self.ask(self.rows, f"EXPLAIN WITH probe AS ({rows}) SELECT * FROM probe")
        return any(_VARYING.search(step) for (step,) in plan)

    def strategy(self, inputs: Inputs) -> Strategy:
        chosen = super().strategy(inputs)
        if self.dialect != "postgres" or self.varies or not chosen.buckets:
            return chosen
        if inputs.keys or self._estimate(render(inputs.source(), self.dialect)) > _LONGEST_ARRAY:
            return chosen
        self.ask(self.rows, _FOR_BUCKETS)
        return PostgresStrategy()

    def repeats(self, inputs: Inputs) -> bool | None:
        """Guesses whether most scores recur from the planner's statistics, which cost no scan."""
        if self.dialect != "postgres":
            return None
        rows = render(inputs.source(), self.dialect)
        key_columns = ", ".join([*inputs.keys, *inputs.split_keys, inputs.model_aliases[0]])
        scores = f"SELECT DISTINCT {inputs.model_aliases[0]} FROM ({rows}) AS scores"
        if self._estimate(scores) == _NO_STATISTICS:
            return None
        distinct_keys = f"SELECT DISTINCT {key_columns} FROM ({rows}) AS scores"
        return self._estimate(distinct_keys) < self._estimate(rows) / 20

    def _estimate(self, sql: str) -> int:
        """Returns the number of rows that the planner expects of a query."""
        _, ((first_line, *_), *_) = self.ask(self.rows, f"EXPLAIN {sql}")
        return int(re.findall(r"rows=(\d+)", first_line)[-1])

    def cursor(self) -> Any:
        if not hasattr(self.con, "row_factory"):
            return self.con.cursor()
        from psycopg.rows import tuple_row

        return self.con.cursor(row_factory=tuple_row)

    def execute(self, cursor: Any, sql: str) -> None:
        # psycopg prepares a statement that recurs, which then fails once its table is rebuilt.
        if hasattr(self.con, "row_factory"):
            cursor.execute(sql, prepare=False)
        else:
            cursor.execute(sql)


class RedshiftConnector(Postgres):
    def is_idle(self) -> bool:
        return not self.con.in_transaction
