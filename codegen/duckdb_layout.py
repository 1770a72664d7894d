"""Lays out a plan as the body of a DuckDB macro.

A function of sql/ is called, and not pasted in. Columns are passed on by *, so that a new metric
changes only the lines that compute it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from sqlglot import exp

from codegen import functions
from codegen.symbolic import stem_of
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.statements import Item, Statement, without_unpivots
from sqleval.compile.sql.wrapping import INDENT, packed, wrapped
from sqleval.ir.expressions import called
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Select, Source, Steps, Union
from sqleval.ir.passes import prune

# This gives each parameter of the plans, from the macros' arguments.
PARAMETERS = {
    "lower": "(direction = 'lower')",
    "positive": "trim(positive::TEXT)",
    "match_case": "match_case::BOOLEAN",
    "threshold": "sqleval__cut(threshold)",
    "threshold_given": "(threshold IS NOT NULL)",
    "beta": "beta::DOUBLE",
    "max_fpr": "max_fpr::DOUBLE",
    "confidence": "ci",
    "z": "sqleval__z(ci, ci_method)",
    "classic": "(ci_method = 'classic')",
    "clustered": "(cluster IS NOT NULL)",
    "ungrouped": "(len(groups) = 0)",
    "steps": "thresholds",
    "listed": "sqleval__sorted(thresholds, direction)",
    "n_listed": "len(sqleval__sorted(thresholds, direction))",
    "bands": "bands::BIGINT",
    "n_cuts": "len(top)",
    "counts": "[if(x.is_share, 0, x.size) FOR x IN sqleval__cuts(top)]",
    "shares": "[if(x.is_share, x.size, 0) FOR x IN sqleval__cuts(top)]",
    "bins": "bins",
    "by_cost": "sqleval__by_cost(maximize, minimize)",
    "maximize": "(maximize IS NOT NULL)",
    "goal": "coalesce(maximize, minimize)::TEXT",
    "rules": "sqleval__rules(subject_to)",
    **{f"rule.{part}": f"rule__['{part}']" for part in ("name", "comparison", "bound")},
}
# An argument replaces any column of the same name in a macro's body, so such a column is renamed.
ARGUMENTS = frozenset(
    [
        "label",
        "score",
        "weight",
        "count",
        "threshold",
        "thresholds",
        "groups",
        "positive",
        "top",
        "cost_fp",
        "cost_fn",
    ]
)
# A shorter list of columns says more than a * does.
FEWEST_FOR_STAR = 8


T = TypeVar("T")


def by_metric(entries: Iterable[T], name: Callable[[T], str]) -> list[list[T]]:
    """Splits a list into runs that each start a line. A metric's value and bounds are one run.

    A new metric then adds a line to the list, and does not move all the entries after it.
    """
    runs: list[list[T]] = [[]]
    for stem, group in groupby(entries, lambda entry: stem_of(name(entry))):
        run = list(group)
        if stem and len(run) >= 3:
            runs += [run, []]
        else:
            runs[-1] += run
    return [run for run in runs if run]


class MacroWriter(Writer):
    """Writes expressions for the macros, and notes which functions of sql/ they call."""

    def __init__(self) -> None:
        super().__init__("duckdb")
        self.definitions: dict[str, str] = {}  # Each function comes after those that it calls.
        self.explained: set[tuple[str, ...]] = set()  # The file has these comments already.

    def name(self, name: str, quoted: bool = False) -> str:
        return f"{name}_" if name in ARGUMENTS and not quoted else super().name(name, quoted)

    def text(self, node: Expr, tables: Mapping[str, str] = {}) -> str:
        return super().text(functions.with_calls(node), tables)

    def partition(self, keys: Sequence[str]) -> str:
        return super().partition([f"sqleval__part({x})" if x == "group_1" else x for x in keys])

    def wrapped(self, node: Expr) -> str:
        return wrapped(self.text(node), 2 * INDENT, backslashes=False)

    def own_form(self, node: Expr) -> str | None:
        if isinstance(node, exp.Parameter):
            return PARAMETERS[node.name]
        name, parts = called(node), [self.write(part) for part in node.expressions]
        if function := functions.function_called(node):
            self._define(function)
            return f"sqleval__{function}({', '.join(parts)})"
        if name == "is_whole_type":
            return f"(typeof({parts[0]}) = 'BIGINT')"
        if name == "all_of":
            each = f"[coalesce({parts[1]}, false) FOR rule__ IN {parts[0]}]"
            return f"coalesce(list_bool_and({each}), true)"
        if name == "last_met" and len(parts) == 2:  # It searches sizes, and not thresholds.
            return f"sqleval__last_met({parts[0]}, list_distinct({parts[1]}), false, 'higher')"
        if name in ("nth", "last_met"):
            return f"sqleval__{name}({', '.join(parts)}, direction)"
        return super().own_form(node)

    def _define(self, function: str) -> None:
        if function not in self.definitions:
            parameters = ", ".join(map(self.name, functions.functions()[function].parameters))
            body = wrapped(super().text(functions.body_of(function)), INDENT, backslashes=False)
            signature = f"sqleval__{function}({parameters})"
            self.definitions[function] = f"CREATE OR REPLACE MACRO {signature} AS\n{INDENT}{body};"


class MacroBody(Statement):
    """Lays out a statement that reads a private macro, and has no long list of columns."""

    def __init__(self, writer: MacroWriter, result: Relation) -> None:
        super().__init__(writer, prune(without_unpivots(result)))
        self.explained = writer.explained

    def name_ctes(self) -> dict[Relation, str]:
        return {relation: f"sqleval__{name}" for relation, name in super().name_ctes().items()}

    def heading(self, relation: Relation, indent: str) -> list[str]:
        """Explains a stage only in the first macro that has it."""
        lines = super().heading(relation, indent)
        is_new = tuple(lines) not in self.explained
        self.explained.add(tuple(lines))
        return lines if is_new else []

    def source(self, relation: Source, indent: str) -> list[str]:
        items = [self.item(name) for name in relation.columns]
        return [*self.select_list(relation, items, indent), f"FROM {relation.table}"]

    def steps(self, relation: Steps) -> list[str]:
        size = relation.count
        limit = size if isinstance(size, int) else PARAMETERS[size.name]
        return [f"SELECT range AS step FROM range({limit})"]

    def select_list(self, relation: Relation, items: Sequence[Item], indent: str) -> list[str]:
        """Writes a * in place of a long list of the columns that are passed on."""
        passed = [item for item in items if item.value.rpartition(".")[2] == item.alias]
        is_row_by_row = isinstance(relation, Select) and relation.group is None
        can_star = isinstance(relation, Join) or (
            is_row_by_row and relation is not self.relations[-1]
        )
        if len(passed) < FEWEST_FOR_STAR or items[0].name == "*" or not can_star:
            return super().select_list(relation, items, indent)
        if all(source in self.small for source in relation.inputs):
            self.small.add(relation)

        stars = []
        held: set[str] = set()
        for side, source in enumerate(relation.inputs):
            kept = {item.name for item in passed}
            if isinstance(relation, Join):
                kept &= relation.offered[side]
            dropped = self.held[source] - kept
            if relation in self.small:  # In a few rows, an unread column costs nothing.
                dropped &= relation.columns.keys() | held
            held |= self.held[source] - dropped
            prefix = f"{self.title(source)}." if isinstance(relation, Join) else ""
            text = prefix + self._star(dropped, indent)
            if len(dropped) >= len(passed):
                return super().select_list(relation, items, indent)
            if dropped != self.held[source]:
                stars.append(Item(text, "*", text, is_verbatim=True))
        self.held[relation] |= held
        computed = [item for item in items if item not in passed]
        return super().select_list(relation, [*stars, *computed], indent)

    def lines(self, items: Sequence[Item], indent: str) -> list[str]:
        lines = []
        for run in by_metric(items, lambda item: item.name.removeprefix("out_")):
            lines += super().lines(run, indent)
        return lines

    def _star(self, dropped: set[str], indent: str) -> str:
        if not dropped:
            return "*"
        # A long list starts a new line every few letters, so that a new name moves few others.
        is_long = len(dropped) > 20
        runs = groupby(sorted(dropped), lambda name: is_long and ord(name[0]) // 6)
        margin = indent + 6 * INDENT
        lines = [line for _, run in runs for line in packed(map(self.writer.name, run), margin)]
        return "* EXCLUDE (" + f",\n{indent}{2 * INDENT}".join(lines) + ")"

    def union(self, relation: Union, indent: str) -> list[str]:
        """Stacks the inputs by the names of their columns, so that no NULL has to be listed."""
        if all(source in self.small for source in relation.inputs):
            self.small.add(relation)
        clauses = []
        for source, offered in zip(relation.inputs, relation.offered, strict=True):
            kept = [name for name in relation.columns if name in offered]
            # A column that nothing reads may have another type in another input, so it goes.
            dropped = self.held[source] - set(kept)
            if len(dropped) < len(kept):
                select = [f"SELECT {self._star(dropped, indent)}"]
            else:
                select = self.select_list(relation, list(map(self.item, sorted(kept))), indent)
            clauses += ["UNION ALL BY NAME", *select, f"FROM {self.table(source)}"]
        return clauses[1:]
