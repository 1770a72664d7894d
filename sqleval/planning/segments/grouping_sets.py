"""Groups the same rows in several ways and stacks the totals, as SQL's GROUPING SETS does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqleval.ir.expressions import literal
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

    def of(self, rows: Relation, totals: Callable[[Relation], Relation]) -> Relation:
        """Applies `totals` to the rows under each set's keys, and stacks the results."""
        if not self.parts:
            return totals(rows)
        stacked = [
            totals(_keyed(rows, tuple(keys))).add("one_set", {**named, SET: literal(i)}, keys=())
            for i, (keys, named) in enumerate(self.parts)
        ]
        return union(*stacked).keyed([*self.keys, SET])


@lru_cache(maxsize=128)
def _keyed(rows: Relation, keys: tuple[str, ...]) -> Relation:
    """Returns the same relation each time, so that what is planned from one set can be shared."""
    return rows.keyed(keys)


ONE_WAY = GroupingSets()


def rollup(keys: Sequence[str], groups: Sequence[str]) -> GroupingSets:
    """Returns the sets of SQL's ROLLUP: all the keys, then all but the last group, and so on."""
    dropped = [groups[i:] for i in range(len(groups), -1, -1)]
    return GroupingSets(keys, [([key for key in keys if key not in gone], {}) for gone in dropped])
