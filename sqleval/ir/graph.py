"""A query is a graph of small SELECTs, which either becomes CTEs or runs as Polars frames.

Stages are written with no groups. A relation's `keys` are added to each select list, GROUP BY and
window for them. A stage may offer more columns than a caller needs, as `prune` drops the unread.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, TypedDict, Unpack

from sqlglot import exp

from sqleval.ir import stages
from sqleval.ir.expressions import (
    Parameter,
    column,
    fill,
    holds,
    literal,
    names,
    parse,
    partitioned,
    pick,
    sql,
)
from sqleval.ir.folding import Expr, is_constant, number

Columns = Mapping[str, Expr | str]


class Clauses(TypedDict, total=False):
    """These are the keyword arguments of `select` and `add`. `Select` describes most of them."""

    where: Expr | str | None
    group: Sequence[str] | None  # Even an empty one makes the SELECT an aggregate.
    keys: Sequence[str]  # the group keys, in place of the input's
    limit: int
    fenced: bool
    comment: str
    notes: Mapping[str, str]


class Use(NamedTuple):
    """This is one run of a file of sql/ for `Relation.each`, usually for one metric."""

    stem: str
    path: str
    values: Mapping[str, object] = {}


@dataclass(frozen=True, eq=False)
class Relation:
    """A relation is a node of the graph: a table whose columns are made from its inputs'.

    Its methods return new relations, and never change it.
    """

    name: str
    columns: Mapping[str, Expr]  # each in terms of the inputs' columns
    inputs: tuple[Relation, ...] = ()
    keys: tuple[str, ...] = ()

    def reads(self, name: str) -> set[str]:
        """Returns the inputs' columns that the column `name` is made from."""
        return names(self.columns[name])

    def always_reads(self) -> set[str]:
        """Returns the inputs' columns that are read whichever columns are kept, as in a WHERE."""
        return set()

    @cached_property
    def known(self) -> Mapping[str, Expr]:
        """Maps a column to a short constant or an equal column, which readers use in its place."""
        return {}

    @cached_property
    def opaque(self) -> Callable[[str], bool] | None:
        """Tests whether readers must use a column by its name, whatever is known of it."""
        return self.inputs[0].opaque if self.inputs else None

    def is_constant(self, name: str) -> bool:
        return is_constant(self.known.get(name))

    def if_held(self, name: str) -> Expr | None:
        """Returns the column of this name, or None if the relation has none."""
        return column(name) if name in self.columns else None

    def select(self, name: str, columns: Columns, **clauses: Unpack[Clauses]) -> Select:
        """Returns a SELECT of the keys and these columns. Text is parsed as DuckDB SQL."""
        keys, group = tuple(clauses.get("keys", self.keys)), clauses.get("group")
        grouping = {*keys, *(group or ())}
        known = {name: node for name, node in self.known.items() if name not in grouping}

        def prepare(formula: Expr | str) -> Expr:
            node = parse(formula) if isinstance(formula, str) else formula
            node = fill(node, known)
            if absent := names(node) - self.columns.keys():
                raise KeyError(f"{name} reads {sorted(absent)}, which {self.name} lacks")
            return partitioned(node, keys) if holds(node, exp.Window) else node

        where = clauses.get("where")
        condition = None if where is None else prepare(where)
        return Select(
            name,
            {
                alias: column(alias) if _passes(alias, node, self) else prepare(node)
                for alias, node in (passed(keys) | dict(columns)).items()
            },
            (self,),
            keys,
            where=None if condition == exp.true() else condition,
            group=None if group is None else (*keys, *group),
            limit=clauses.get("limit"),
            fenced=clauses.get("fenced", False),
            comment=clauses.get("comment", ""),
            notes=clauses.get("notes", {}),
        )

    def add(
        self, name: str, columns: Mapping[str, Expr | str] = {}, **clauses: Unpack[Clauses]
    ) -> Select:
        """Returns a SELECT of every column, with these added or replaced."""
        return self.select(name, {**passed(self.columns), **columns}, **clauses)

    def without(self, dropped: Iterable[str]) -> Select:
        dropped = set(dropped)
        return self.select("narrowed", passed([n for n in self.columns if n not in dropped]))

    def keyed(self, keys: Sequence[str]) -> Select:
        """Returns the same rows, with other columns as the group keys from here on."""
        return self.add("regrouped", keys=keys)

    def stage(self, path: str, extra: Mapping[str, Expr | str] = {}, /, **values: object) -> Select:
        """Runs a file of sql/stages/ or sql/intervals/, with `extra` columns beside its own.

        `values` fill the file's $names. A column whose inputs these rows lack is left out.
        """
        stage = stages.load(path if path.startswith("intervals/") else f"stages/{path}")
        formulas = {alias: fill(node, **values) for alias, node in stage.columns.items()}
        first, *later = self._layers(formulas)
        # Some engines copy each column into its uses, which here would make thousands of copies.
        is_fenced = stage.star and path.startswith("intervals/") and bool(later)
        result = self.select(
            stage.name,
            {**(passed(self.columns) if stage.star else {}), **first, **extra},
            where=fill(stage.where, **values) if stage.where else None,
            group=stage.group,
            comment=stage.comment,
            notes=stage.notes,
            fenced=is_fenced,
        )
        for layer in later:
            if any(map(stages.aggregates, layer.values())):
                raise stages.UnreadableSQL(
                    f"{path}.sql: a column that uses an earlier one cannot hold an aggregate"
                )
            notes = {alias: note for alias, note in stage.notes.items() if alias in layer}
            result = result.add(stage.name, layer, notes=notes, fenced=is_fenced)
        return result

    def each(
        self,
        name: str,
        uses: Iterable[Use],
        extra: Mapping[str, Expr | str] = {},
        group: Sequence[str] | None = None,
    ) -> Relation:
        """Runs several files side by side in the same SELECTs.

        They add columns or, if `group` is given, they aggregate by it, beside the `extra` columns.

        In each use, a column `x` becomes `<stem>_x` if the file adds `x` or these rows have
        `<stem>_x`. Any other column keeps its name, and is shared by all the uses.
        """
        columns: dict[str, Expr] = {}
        notes: dict[str, str] = {}
        for stem, path, values in uses:
            stage = stages.load(path)
            renamed = {
                name: column(f"{stem}_{name}")
                for name in names(*stage.columns.values())
                if name in stage.columns or f"{stem}_{name}" in self.columns
            }
            formulas = {
                alias: fill(node, renamed, **values) for alias, node in stage.columns.items()
            }
            computed = (n for n, node in formulas.items() if not isinstance(node, exp.Column))
            first = next(computed, next(iter(formulas)))
            columns |= {f"{stem}_{alias}": node for alias, node in formulas.items()}
            for alias, note in {**stage.notes, first: stage.comment}.items():
                if note not in notes.values():
                    notes[f"{stem}_{alias}"] = note
        result, layers = self, self._layers(columns)
        if group is not None:
            result = self.select(name, {**extra, **layers.pop(0)}, group=group, notes=notes)
        for layer in layers:
            result = result.add(name, layer, notes=notes, fenced=True)
        return result

    def _layers(self, columns: Mapping[str, Expr]) -> list[dict[str, Expr]]:
        """Splits columns into successive SELECTs, so that each follows the columns that it reads.

        A column whose inputs are not there is dropped.
        """
        layers: list[dict[str, Expr]] = [{}]
        ready = dict.fromkeys(self.columns, 0)
        for alias, node in columns.items():
            if names(node) <= ready.keys():
                depth = max((ready[name] for name in names(node)), default=0)
                layers += [{} for _ in range(len(layers), depth + 1)]
                layers[depth][alias] = node
                ready.setdefault(alias, depth + 1)
        return layers

    def join(self, other: Relation, on: Sequence[str] = (), keeps_left: bool = False) -> Join:
        """Joins on the columns `on`, or cross joins if there are none.

        A column that both relations have is taken from this one.
        """
        if keeps_left and not on:
            raise ValueError("keeps_left needs keys to join on")
        offered = frozenset(self.columns), frozenset(other.columns.keys() - self.columns.keys())
        columns = passed([*self.columns, *other.columns])
        name = f"with_{other.name}"
        return Join(name, columns, (self, other), self.keys, offered, tuple(on), keeps_left)

    def unpivot(self, key: str, lists: Mapping[str, Sequence[object]]) -> Relation:
        """Repeats each row once for each index of the lists, and numbers the copies in a new key.

        Each list becomes a column, which holds its i-th expression in the i-th copy.
        """
        (count,) = {len(values) for values in lists.values()}
        items = {name: [fill(literal(v), self.known) for v in lists[name]] for name in lists}
        same = {name: values[0] for name, values in items.items() if len(set(values)) == 1}
        varying = {name: values for name, values in items.items() if name not in same}
        varying[key] = [literal(i) for i in range(count)]
        columns = passed([*self.columns, *varying]) | same
        return Unpivot(f"each_{key}", columns, (self,), (*self.keys, key), varying, count)


@dataclass(frozen=True, eq=False)
class Source(Relation):
    """This is the user's table. Its columns and `where` name its columns, or hold the user's SQL.

    The user's SQL is kept unparsed, as an exp.Var.
    """

    table: str = ""  # a FROM clause or, for Polars, the key of a frame
    where: Expr | None = None

    def reads(self, name: str) -> set[str]:
        return set()


@dataclass(frozen=True, eq=False)
class Steps(Relation):
    """This table has one column, `step`, which holds the integers from 0 to `count` - 1."""

    count: int | Parameter = 0


@dataclass(frozen=True, eq=False)
class Select(Relation):
    where: Expr | None = None
    group: tuple[str, ...] | None = None
    limit: int | None = None
    # An optimization fence keeps an engine from inlining columns that are costly and often read.
    fenced: bool = False
    comment: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # the columns' comments

    def always_reads(self) -> set[str]:
        return names(self.where) | set(self.group or ())

    @cached_property
    def known(self) -> Mapping[str, Expr]:
        return _known(self, self.columns)


@dataclass(frozen=True, eq=False)
class Unpivot(Relation):
    """This repeats each input row `count` times. `Relation.unpivot` makes one."""

    lists: Mapping[str, Sequence[Expr]] = field(default_factory=dict)
    count: int = 0

    def reads(self, name: str) -> set[str]:
        return names(*self.lists[name]) if name in self.lists else super().reads(name)

    @cached_property
    def known(self) -> Mapping[str, Expr]:
        return _known(self, {n: node for n, node in self.columns.items() if n not in self.lists})

    def as_join(self) -> Select:
        """Rewrites the unpivot as a cross join and a CASE, for an engine that has no lists."""
        rows = self.inputs[0].join(steps(self.count))
        columns = {
            name: pick(column("step"), self.lists[name]) if name in self.lists else node
            for name, node in self.columns.items()
        }
        return rows.select(
            self.name, columns | {self.keys[-1]: "step"}, keys=self.keys, fenced=True
        )


@dataclass(frozen=True, eq=False)
class Join(Relation):
    """A join pairs the rows whose `on` columns are equal, where NULL equals NULL."""

    offered: tuple[frozenset[str], ...] = ()  # the columns that come from each input
    on: tuple[str, ...] = ()
    keeps_left: bool = False  # True makes it a LEFT JOIN.
    is_scalar: bool = False  # The second input is one row, which SQL reads by subqueries.

    def always_reads(self) -> set[str]:
        return set(self.on)

    @cached_property
    def known(self) -> Mapping[str, Expr]:
        return self.inputs[0].known


@dataclass(frozen=True, eq=False)
class Extended(Relation):
    """This is the user's table with all of its own columns, and more that are looked up by a key.

    Its inputs are a Source of that table, and the values, which have a row for each key. `columns`
    are the added ones, under the user's names. They and `where` may read both inputs. A key that
    holds a NULL matches nothing, and a row with no match reads the values as NULL.

    With `at`, it is an as-of join: the values have a row for each key and TIME, and a row matches
    the first that is not before its own time. It is the end of a graph, and other graphs read it as
    a table.
    """

    TIME: ClassVar[str] = "matched_at"

    on: Mapping[str, Expr] = field(default_factory=dict)  # for each key of the values, the row's
    where: Expr | None = None
    at: Expr | None = None
    kept: tuple[str, ...] | None = None  # the table's own columns that stay, if not all do
    is_sparse: bool = False  # Each key is known to have few times, so each may simply be tried.

    @property
    def is_next(self) -> Expr:
        """The condition of the as-of join, for an engine that has none.

        The values' `previous_at` is the key's TIME before, so that no row matches twice.
        """
        condition = f"$at <= {self.TIME} and (previous_at is null or $at > previous_at)"
        return sql(condition, at=self.at) if self.at else literal(True)

    def values(self, *conditions: Expr) -> Select:
        """Returns the values, with the columns that it and these conditions read."""
        read = names(self.where, *self.columns.values(), *conditions)
        kept = [name for name in self.inputs[1].columns if name in read]
        return self.inputs[1].select("matches", passed(kept), keys=list(self.on))


@dataclass(frozen=True, eq=False)
class Union(Relation):
    """A union holds all its inputs' rows. A column that an input does not offer is NULL there."""

    offered: tuple[frozenset[str], ...] = ()


# How far down from a group's highest score to go: a number of cases, plus a share of all its cases.
Reach = tuple[float, float]
Part = Literal["at", "from", "below", "all"]
TunedMethod = Literal["counted", "searched", "placements", "buckets"]


class Running(NamedTuple):
    """This asks a tuned plan for a running sum over one class.

    `part` picks the rows: those `at` a score, at or above it (`from`), below it, or all.
    """

    is_positive: bool
    amount: str | None  # a column, or None to count rows
    part: Part


@dataclass(frozen=True, eq=False)
class Tuned(Relation):
    """This step is written by hand for Polars, in compile/lazy/tuned.py."""

    method: TunedMethod = "counted"
    needs: frozenset[str] = frozenset()
    sums: Mapping[str, Running] = field(default_factory=dict)
    scores: Literal["positive", "positive_or_highest", "every"] = "every"  # which get a row
    reach: Reach | None = None  # Scores beyond this may be left out.
    sliced_rows: int | None = None  # If set, the source has this many rows, too many to hold.

    def reads(self, name: str) -> set[str]:
        return {self.sums[name].amount or "y"} if name in self.sums else super().reads(name)

    def always_reads(self) -> set[str]:
        return {*self.needs, *self.keys}

    @cached_property
    def known(self) -> Mapping[str, Expr]:
        return self.inputs[0].known if self.method in ("placements", "buckets") else {}


def _passes(name: str, node: Expr | str, source: Relation) -> bool:
    """Tells whether a column only passes on the source's column of the same name."""
    is_itself = node.name == name if isinstance(node, exp.Column) else node == name
    return is_itself and name in source.columns


def _known(relation: Relation, columns: Mapping[str, Expr]) -> dict[str, Expr]:
    """Finds the columns that are short constants, or that repeat an earlier column."""
    known: dict[str, Expr] = {}
    first: dict[Expr, str] = {}
    for name, node in columns.items():
        if isinstance(node, exp.Column):
            node = relation.inputs[0].known.get(node.name, node)
        # A long number reads better by its name.
        if is_constant(node) and (number(node) is None or len(node.this) < 10):
            known[name] = node
        elif first.setdefault(node, name) != name:
            known[name] = column(first[node])
    kept = {*relation.keys, *(filter(relation.opaque, known) if relation.opaque else ())}
    return {name: node for name, node in known.items() if name not in kept}


def passed(columns: Iterable[str]) -> dict[str, Expr]:
    """Returns a select list that passes on these columns unchanged."""
    return {name: column(name) for name in columns}


def steps(count: int | Parameter) -> Steps:
    return Steps("steps", passed(["step"]), count=count)


def union(*relations: Relation) -> Union:
    """Stacks the relations' rows, under the first one's keys.

    A column that is not a double must be in one of the first two, from which PostgreSQL takes its
    type.
    """
    columns = passed(name for relation in relations for name in relation.columns)
    offered = tuple(frozenset(relation.columns) for relation in relations)
    return Union("stacked", columns, relations, relations[0].keys, offered)


def fenced(select: Select) -> Select:
    """Puts an optimization fence after a SELECT, so that an engine computes its columns once."""
    return replace(select, fenced=True)
