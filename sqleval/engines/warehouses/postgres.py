"""psycopg and psycopg2."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from sqleval.engines.warehouses.base import Warehouse

# Doubles must come back whole, times in the form that drivers read, and a backslash must be only
# text. Compiling the long expressions of a query takes longer than it saves. The rollback undoes
# all of this.
_SETTINGS = {
    "postgres": [
        "extra_float_digits = 3",
        "DateStyle = ISO",
        "IntervalStyle = postgres",
        "standard_conforming_strings = on",
        "jit = off",
    ],
    "redshift": ["extra_float_digits = 2"],
}


class Postgres(Warehouse):
    @contextmanager
    def snapshot(self) -> Iterator[Self]:
        """A transaction of the call's own, or a savepoint in the caller's."""
        idle = self.ask(lambda _: self.con.info.transaction_status, "BEGIN") == 0
        if not idle and self.dialect == "redshift":  # which has no savepoints
            yield self
            return
        commands = [f"SET LOCAL {setting}" for setting in _SETTINGS.get(self.dialect, [])]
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
            if self.con.closed:
                pass
            elif not idle:
                self.ask(self.send, "ROLLBACK TO SAVEPOINT sqleval; RELEASE SAVEPOINT sqleval")
            elif self.con.autocommit:
                self.ask(self.send, "ROLLBACK")
            else:
                self.ask(lambda _: self.con.rollback(), "ROLLBACK")

    def cursor(self) -> Any:
        if not hasattr(self.con, "row_factory"):
            return self.con.cursor()
        from psycopg.rows import tuple_row

        return self.con.cursor(row_factory=tuple_row)
