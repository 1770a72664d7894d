"""psycopg, psycopg2 and redshift_connector."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from sqleval.compile.sql.statements import render
from sqleval.engines.warehouses.base import Warehouse
from sqleval.errors import EngineError
from sqleval.planning.inputs import Inputs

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
_NO_STATISTICS = 200  # the distinct values that the planner then assumes


def _local(dialect: str) -> list[str]:
    return [f"SET LOCAL {setting}" for setting in _SETTINGS.get(dialect, [])]


class Postgres(Warehouse):
    in_snapshot = False

    def is_idle(self) -> bool:
        return self.con.info.transaction_status == 0

    @property
    def asks_by_name(self) -> bool:  # type: ignore[override]
        """Redshift has no savepoints, so a failure would abort the caller's transaction."""
        return self.dialect != "redshift" or self.in_snapshot

    @contextmanager
    def attempt(self) -> Iterator[None]:
        is_saved = self.dialect != "redshift"
        if is_saved:
            self.ask(self.send, "SAVEPOINT sqleval_attempt")
        try:
            yield
        except EngineError:
            with suppress(EngineError):
                again = (
                    ["ROLLBACK TO SAVEPOINT sqleval_attempt"]
                    if is_saved
                    else ["ROLLBACK", "BEGIN", *_local(self.dialect)]
                )
                for command in again:
                    self.ask(self.send, command)
            raise

    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """A transaction of the call's own, or a savepoint in the caller's."""
        idle = self.ask(lambda _: self.is_idle(), "BEGIN")
        if not idle and self.dialect == "redshift":  # which has no savepoints
            yield self
            return
        self.in_snapshot = True
        commands = _local(self.dialect)
        if self.dialect == "postgres" and self.con.info.server_version >= 110000:
            commands.append("SET LOCAL jit = off")  # compiling takes longer than it saves
        if idle and self.dialect == "postgres":  # Redshift's transactions are all snapshots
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

    def repeats(self, inputs: Inputs) -> bool | None:
        """By the planner's statistics, which cost no scan."""
        if self.dialect != "postgres":
            return None
        rows = render(inputs.source(), self.dialect)
        kind = ", ".join([*inputs.keys, *inputs.split_keys, inputs.model_aliases[0]])
        scores = f"SELECT DISTINCT {inputs.model_aliases[0]} FROM ({rows}) AS scores"
        if self._estimate(scores) == _NO_STATISTICS:
            return None
        kinds = f"SELECT DISTINCT {kind} FROM ({rows}) AS scores"
        return self._estimate(kinds) < self._estimate(rows) / 20

    def _estimate(self, sql: str) -> int:
        _, ((top, *_), *_) = self.ask(self.rows, f"EXPLAIN {sql}")
        return int(re.findall(r"rows=(\d+)", top)[-1])

    def cursor(self) -> Any:
        if not hasattr(self.con, "row_factory"):
            return self.con.cursor()
        from psycopg.rows import tuple_row

        return self.con.cursor(row_factory=tuple_row)

    def execute(self, cursor: Any, sql: str) -> None:
        # psycopg prepares a statement that recurs, which then fails once its table is rebuilt.
        cursor.execute(sql, **({"prepare": False} if hasattr(self.con, "row_factory") else {}))


class RedshiftConnector(Postgres):
    def is_idle(self) -> bool:
        return not self.con.in_transaction
