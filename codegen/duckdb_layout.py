"""Lays out a plan as the body of a DuckDB macro.

Columns are passed on by *, so that a new metric changes only the lines that compute it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar
from zlib import crc32

from codegen import duckdb_sharing
from codegen.duckdb_sharing import INPUTS, Compact, SharedStages, Use, patterns
from codegen.duckdb_writer import PARAMETERS, MacroWriter
from codegen.symbolic import METRIC_NUMBER, every, joined_unpivots, stem_of
from sqleval.compile.sql.statements import Item, Statement
from sqleval.compile.sql.wrapping import INDENT, wrapped
from sqleval.ir.expressions import column, literal
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Select, Source, Steps, Union, Unpivot, passed, union
from sqleval.ir.passes import prune, rebuilt
from sqleval.verbs.gate import SIZES
from sqleval.verbs.suitability import metrics_of

# A shorter list of columns says more than a * does.
FEWEST_FOR_STAR = 4
MOST_UNREAD = 40
# The figures that a call can choose, in the order of their numbers.
FIGURES = [*(metric.name for metric in metrics_of(every())), *SIZES]


T = TypeVar("T")


def by_metric(entries: Iterable[T], name: Callable[[T], str]) -> list[list[T]]:
    """Splits a list into runs that each start a line. A metric's value and bounds are one run.

    A new metric then adds a line to the list, and does not move all the entries after it. Where
    each metric has one entry, a quarter of them start a run, which their names alone decide.
    """
    runs: list[list[T]] = [[]]
    for stem, group in groupby(entries, lambda entry: stem_of(name(entry))):
        run = list(group)
        if stem and len(run) >= 3:
            runs += [run, []]
        elif stem and crc32(stem.encode()) % 4 == 0:
            runs.append(run)
        else:
            runs[-1] += run
    return [run for run in runs if run]


@dataclass(frozen=True, eq=False)
class Choice(Union):
    """This is its first input if a parameter is true, and otherwise its second.

    The choice is made when a call is bound, and DuckDB does not even bind the other input.
    """

    parameter: str = ""


def choice(parameter: str, if_true: Relation, if_false: Relation) -> Choice:
    """Returns one of two relations. A column that only the other has is NULL."""
    both = union(if_true, if_false)
    sides = tuple(
        side.add("padded", {name: literal(None) for name in both.columns if name not in offered})
        for side, offered in zip(both.inputs, both.offered, strict=True)
    )
    return Choice("either", both.columns, sides, both.keys, both.offered, parameter)


def _listed(names: Iterable[str]) -> str:
    """Returns the names on one line, however long, so that a new metric changes only that line."""
    return ", ".join(names)


class _ReadsAll(Select):
    def always_reads(self) -> set[str]:
        return {name for name, x in self.inputs[0].columns.items() if x != column(name)}


def _with_every_slope(_: Relation, rows: Relation) -> Relation:
    """The slopes are the longest stage. If none is pruned, all their uses can share one text."""
    if rows.name != "slopes":
        return rows
    return _ReadsAll("all_slopes", passed(rows.columns), (rows,), rows.keys)


class MacroBody(Statement):
    """Lays out a statement that reads a private macro, and has no long list of columns."""

    writer: MacroWriter

    def __init__(self, writer: MacroWriter, shared: SharedStages, result: Relation) -> None:
        super().__init__(writer, prune(rebuilt(joined_unpivots(result), _with_every_slope)))
        self.shared = shared
        self.compact = Compact(set(), [], [])  # of the stage that is being laid out

    def name_ctes(self) -> dict[Relation, str]:
        return {relation: f"sqleval__{name}" for relation, name in super().name_ctes().items()}

    def all_columns(self) -> str:
        """Returns the statement, with every column that its last stage happens to have."""
        *stages, last = self.relations
        return f"WITH\n{self.chain(stages, last)}\nFROM {self.title(last.inputs[0])}"

    def cte(self, relation: Relation) -> str:
        titles = {source: self.titles[source] for source in relation.inputs}
        self.titles |= dict(zip(titles, INPUTS, strict=False))
        select = "\n".join(self.select(relation, INDENT))
        self.titles |= titles
        comment = relation.comment if isinstance(relation, Select) else ""
        use = Use(relation.name, self.titles[relation], comment, select, list(titles.values()))
        # DuckDB drops unread columns by itself, but it is slow to plan very many.
        unread = self.held[relation] - relation.columns.keys()
        if len(unread) < MOST_UNREAD and not unread & self._in_doubt(relation):
            return self.shared.placeholder(use)
        self.held[relation] = set(relation.columns)
        return self.shared.placeholder(
            use._replace(kept=self._matching(self.held[relation], unread))
        )

    def _in_doubt(self, relation: Relation) -> set[str]:
        """Returns the columns that only one input of a choice has."""
        if not isinstance(relation, Choice):
            return set()
        first, second = (self.held[source] for source in relation.inputs)
        return first ^ second

    def select(
        self,
        relation: Relation,
        indent: str,
        names: Sequence[str] | None = None,
        is_last: bool = False,
    ) -> list[str]:
        if isinstance(relation, Unpivot):
            return self._each_metric(relation, indent)
        if not isinstance(relation, Choice):
            return super().select(relation, indent, names, is_last)
        self.held[relation] = set().union(*(self.held[source] for source in relation.inputs))
        titles = ", ".join(f"'{self.title(source)}'" for source in relation.inputs)
        return [f"FROM query_table(if({PARAMETERS[relation.parameter]}, {titles}))"]

    def _each_metric(self, relation: Unpivot, indent: str) -> list[str]:
        """Repeats each row for each metric that the call chose. DuckDB computes no other."""
        (source,) = relation.inputs
        self.held[relation] = set(relation.columns)
        varying = [n for n in relation.columns if n in relation.lists and n != METRIC_NUMBER]
        places = {name: f"each__[{i}]" for i, name in enumerate([METRIC_NUMBER, *varying], 1)}
        places[METRIC_NUMBER] = "sqleval__number_of(each__[1])"
        items = [
            self.item(name, places.get(name) or self.writer.text(node))
            for name, node in relation.columns.items()
        ]
        rows = []
        for i, title in enumerate(FIGURES[: relation.count]):
            values = ", ".join(self.writer.text(relation.lists[name][i]) for name in varying)
            row = f"if(sqleval__wants(metrics, '{title}'), ('{title}', {values}), NULL),"
            rows.append(INDENT + wrapped(row, indent + INDENT, backslashes=False))
        return [
            *Statement.select_list(self, relation, items, indent),
            "FROM (SELECT *, unnest(list_filter([",
            *rows,
            f"], lambda x__: x__ IS NOT NULL)) AS each__ FROM {self.table(source)})",
        ]

    def stage(
        self, relation: Select, indent: str, names: Sequence[str] | None, is_last: bool
    ) -> list[str]:
        (source,) = relation.inputs
        computed = {name: node for name, node in relation.columns.items() if node != column(name)}
        if not is_last:
            held = self.held[source]
            self.compact = duckdb_sharing.compact(self.writer, computed, relation.notes, held)
        clauses, packs = super().stage(relation, indent, names, is_last), self.compact.packs
        self.compact = Compact(set(), [], [])
        if not packs:
            return clauses
        structs = "".join(f"\n{INDENT}|| {wrapped(x, indent + INDENT, False)}" for x in packs)
        table = self.table(source)
        packing = f"FROM query('SELECT *'{structs} || ' FROM ' || '{table}')"
        return [packing if clause == f"FROM {table}" else clause for clause in clauses]

    def source(self, relation: Source, indent: str) -> list[str]:
        items = [self.item(name) for name in relation.columns]
        if len(items) >= MOST_UNREAD:
            return [f"SELECT {_listed(item.text for item in items)}", f"FROM {relation.table}"]
        return [*self.select_list(relation, items, indent), f"FROM {relation.table}"]

    def steps(self, relation: Steps) -> list[str]:
        size = relation.count
        limit = size if isinstance(size, int) else PARAMETERS[size.name]
        return [f"SELECT range AS step FROM range({limit})"]

    def select_list(self, relation: Relation, items: Sequence[Item], indent: str) -> list[str]:
        """Writes a * in place of a long list of the columns that are passed on."""
        unchanged = [item for item in items if item.value.rpartition(".")[2] == item.alias]
        is_row_by_row = isinstance(relation, Select) and relation.group is None
        can_star = isinstance(relation, Join) or (
            is_row_by_row and relation is not self.relations[-1]
        )
        is_short = len(unchanged) < FEWEST_FOR_STAR and len(items) < MOST_UNREAD / 2
        if is_short or not can_star:
            return super().select_list(relation, items, indent)

        stars = []
        held: set[str] = set()
        for side, source in enumerate(relation.inputs):
            kept = {item.name for item in unchanged}
            if isinstance(relation, Join):
                kept &= relation.offered[side]
            # Only a column that would clash is dropped, so the text is the same in every use.
            dropped = (self.held[source] - kept) & (relation.columns.keys() | held)
            held |= self.held[source] - dropped
            if dropped != self.held[source]:
                table = f"{self.title(source)}." if isinstance(relation, Join) else ""
                text = self._star(self.held[source], dropped, table)
                stars.append(Item(text, "*", text, is_verbatim=True))
        self.held[relation] |= held
        computed = [item for item in items if item not in unchanged]
        return super().select_list(relation, [*stars, *computed], indent)

    def lines(self, items: Sequence[Item], indent: str) -> list[str]:
        names, entries, packs = self.compact
        # A column that keeps its name needs no alias, as DuckDB also keeps the name's case.
        listed = [
            item._replace(alias=item.value) if item.alias == f'"{item.value}"' else item
            for item in items
            if item.name not in names
        ]
        if packs and listed and listed[0].name == "*":  # It must not pass the structs on.
            star = f"{listed[0].value} NOT GLOB '*__[0-9]*'"
            if listed[0].value.startswith("COLUMNS"):
                star = listed[0].value.replace("c__:", "c__: NOT c__ GLOB '*__[0-9]*' AND", 1)
            listed[0] = Item(star, "*", star, is_verbatim=True)
        lines = []
        for run in by_metric(listed, lambda item: item.name.removeprefix("out_")):
            lines += super().lines(run, indent)
        shared = [Item(text, alias, alias, note) for text, alias, note in entries]
        return lines + super().lines(shared, indent)

    def passes_everything(self, relation: Select, computed: Mapping[str, Expr]) -> bool:
        return False  # `select_list` decides that.

    def _star(self, held: set[str], dropped: set[str], table: str = "") -> str:
        """Returns what selects the columns that are `held`, but for those `dropped`."""
        if not dropped:
            return f"{table}*"
        if table or len(dropped) < MOST_UNREAD:
            return f"{table}* EXCLUDE ({_listed(map(self.writer.name, sorted(dropped)))})"
        return self._matching(held - dropped, dropped)

    def _matching(self, kept: set[str], dropped: set[str]) -> str:
        """Selects columns by patterns. Unlike EXCLUDE, it allows for a column that is not there."""
        ways = {"NOT ": patterns(dropped, kept), "": patterns(kept, dropped)}
        test = min(ways, key=lambda way: len(ways[way]))
        quoted = (f"'{name if '@' in name else self.writer.name(name)}'" for name in ways[test])
        return f"COLUMNS(lambda c__: {test}sqleval__among_columns(c__, [{_listed(quoted)}]))"

    def union(self, relation: Union, indent: str) -> list[str]:
        """Stacks the inputs by the names of their columns, so that no NULL has to be listed."""
        clauses = []
        for source, offered in zip(relation.inputs, relation.offered, strict=True):
            kept = [name for name in relation.columns if name in offered]
            # A column that nothing reads may have another type in another input, so it goes.
            dropped = self.held[source] - set(kept)
            if len(kept) >= FEWEST_FOR_STAR:
                select = [f"SELECT {self._star(self.held[source], dropped)}"]
            else:
                select = self.select_list(relation, list(map(self.item, sorted(kept))), indent)
            clauses += ["UNION ALL BY NAME", *select, f"FROM {self.table(source)}"]
        return clauses[1:]
