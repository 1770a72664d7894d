"""Groups the same rows in several ways and stacks the totals, as SQL's GROUPING SETS does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqleval.ir.expressions import column, literal, pick
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, union

# This column numbers the sets from 0. Notices count cases in the first set only.
SET = "set_number"


@dataclass(frozen=True)
class GroupingSets:
    """This lists the ways to group some rows. With no `parts`, the rows keep their own keys."""

    keys: Sequence[str] = ()  # the keys of the stacked result, other than SET
    # Each part holds one set's keys, and expressions over them for the result's other keys.
    parts: Sequence[tuple[Sequence[str], Mapping[str, Expr]]] = ()
    in_one_scan: bool = False  # whether `at_once` repeats the rows, and not their scan

    def of(self, rows: Relation, totals: Callable[[Relation], Relation]) -> Relation:
        """Applies `totals` to the rows under each set's keys, and stacks the results."""
        if not self.parts:
            return totals(rows)
        stacked = [
            totals(_keyed(rows, tuple(keys))).add("one_set", {**named, SET: literal(i)}, keys=())
            for i, (keys, named) in enumerate(self.parts)
        ]
        return union(*stacked).keyed([*self.keys, SET])

    def at_once(self, rows: Relation, totals: Callable[[Relation], Relation]) -> Relation:
        """Does what `of` does, for `totals` that treat the keys of every set alike."""
        if not self.in_one_scan:
            return self.of(rows, totals)
        names = dict.fromkeys(name for _, named in self.parts for name in named)
        named = {n: pick(column(SET), [part.get(n) for _, part in self.parts]) for n in names}
        return totals(self.repeated(rows)).add("one_set", named, keys=()).keyed([*self.keys, SET])

    def repeated(self, rows: Relation) -> Relation:
        """Repeats the rows for each set, under all the sets' keys. One that a set lacks is NULL."""
        keys = dict.fromkeys(key for own, _ in self.parts for key in own)
        values = {
            key: [column(key) if key in own else None for own, _ in self.parts] for key in keys
        }
        return rows.unpivot(SET, values).keyed([*keys, SET])


@lru_cache(maxsize=128)
def _keyed(rows: Relation, keys: tuple[str, ...]) -> Relation:
    """Returns the same relation each time, so that what is planned from one set can be shared."""
    return rows.keyed(keys)


ONE_WAY = GroupingSets()


def rollup(keys: Sequence[str], groups: Sequence[str]) -> GroupingSets:
    """Returns the sets of SQL's ROLLUP: all the keys, then all but the last group, and so on."""
    dropped = [groups[i:] for i in range(len(groups), -1, -1)]
    return GroupingSets(keys, [([key for key in keys if key not in gone], {}) for gone in dropped])
