"""Writes a graph as one statement: a chain of CTEs, each under its stage's comment."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count, groupby
from typing import NamedTuple

from sqlglot import exp

from sqleval.compile.sql import dialects, scopes
from sqleval.compile.sql.expressions import Writer
from sqleval.compile.sql.names import SOURCE, user_sql
from sqleval.compile.sql.wrapping import INDENT, WIDTH, packed, wrapped
from sqleval.ir.expressions import called, column, holds, joined, sql
from sqleval.ir.expressions import names as read_by
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Join, Relation, Select, Source, Steps, Union, Unpivot
from sqleval.ir.passes import fused, prune, rebuilt

WIDE = 8  # With more columns, as of class scores, DuckDB is slow to inline the stages.
DEEP = 90  # By default ClickHouse takes a chain of 100 stages, and a caller may add some.
LONG = 60  # Trino's default stack has overflowed on a chain of 84 stages.


@lru_cache(maxsize=256)
def render(
    result: Relation,
    dialect: str,
    names: tuple[str, ...] = (),
    order: tuple[str, ...] = (),
    rescan: bool = False,
) -> str:
    """Returns the statement that gives the relation `result`, sorted by the columns in `order`.

    A minus before a name in `order` sorts downwards. `names`, if given, replaces the names of the
    result's first columns, and the other columns are dropped.

    With `rescan`, a row-by-row stage that is read twice is run twice rather than stored.
    """
    relations = prune(without_unpivots(prune(result)[-1]))
    if dialects.find(dialect).recurses and _depth(relations) > LONG:
        relations = prune(fused(relations[-1]))
    is_wide = any(isinstance(each, Source) and len(each.columns) > WIDE for each in relations)
    return Statement(_writer(dialect, is_wide), relations, rescan).text(names, order)


def subquery(result: Relation, dialect: str) -> str:
    """Returns a statement that may stand inside another's CTE. Each stage must be read once."""
    if dialects.find(dialect).nests_ctes:
        return render(result, dialect)
    statement = Statement(_writer(dialect, False), prune(result))
    return statement.nest(statement.relations)


@cache
def _writer(dialect: str, is_wide: bool) -> Writer:
    """Returns one writer for all of a dialect's statements, as it remembers what it has written."""
    rules = dialects.find(dialect)
    return Writer(replace(rules, fence=rules.fence or rules.wide_fence) if is_wide else rules)


def without_unpivots(result: Relation) -> Relation:
    """Returns the graph with a join in place of each unpivot, which SQL has no shared form for."""
    return rebuilt(result, lambda _, each: each.as_join() if isinstance(each, Unpivot) else each)


class Item(NamedTuple):
    """This is one entry of a select list: `value AS alias`, under the comment `note`."""

    value: str
    name: str  # the name of its column in the graph
    alias: str
    note: str = ""
    is_verbatim: bool = False  # It holds the user's own SQL, which is never wrapped.

    @property
    def text(self) -> str:
        return self.alias if self.value == self.alias else f"{self.value} AS {self.alias}"


class Statement:
    """Lays out a pruned graph. The generator's layouts extend this."""

    def __init__(self, writer: Writer, relations: Sequence[Relation], rescan: bool = False) -> None:
        self.writer, self.rules, self.relations = writer, writer.rules, relations
        self.titles = self.name_ctes()
        self.streamed = _row_by_row(relations) if rescan else set()
        self.held: dict[Relation, set[str]] = {}  # each CTE's columns, those of a * included
        self.small: set[Relation] = set()  # These have at most a few rows for each group.
        self.nested: dict[Relation, str] = {}  # the SELECT of a stage that is no CTE

    def name_ctes(self) -> dict[Relation, str]:
        """Returns a name for each CTE that hides no other CTE, no column and no user's table."""
        taken = {name for relation in self.relations for name in relation.columns}
        taken = taken.union(*(_users_words(r) for r in self.relations if isinstance(r, Source)))
        titles = {}
        for relation in self.relations:
            titles[relation] = unused_name(relation.name, taken)
            taken.add(titles[relation])
        return titles

    def title(self, relation: Relation) -> str:
        return self.writer.name(self.titles[relation])

    def table(self, relation: Relation) -> str:
        """Returns what a FROM clause says to read the relation."""
        title = self.title(relation)
        return f"(\n{self.nested[relation]}\n) AS {title}" if relation in self.nested else title

    def text(self, names: Sequence[str] = (), order: Sequence[str] = ()) -> str:
        """Returns the whole statement. The arguments are those of `render`."""
        *stages, last = self.relations
        parts = ["WITH", self.chain(stages, last)] if stages else []
        parts += self.select(last, "", names or None, is_last=True)
        if order:
            table, spelled = self.title(last.inputs[0]), self.writer.name
            keys = [
                f"{table}.{spelled(name.lstrip('-'))} {'DESC' if name[0] == '-' else 'ASC'}"
                for name in order
            ]
            lines = packed((f"{key} NULLS LAST" for key in keys), "ORDER BY ")
            parts.append("ORDER BY " + f",\n{INDENT}".join(lines))
        if self.rules.when_deep and _depth(self.relations) > DEEP:
            parts.append(self.rules.when_deep)
        return "\n".join(parts)

    def chain(self, stages: Sequence[Relation], last: Relation) -> str:
        """Returns the CTEs of the stages, in scopes if the engine could not analyze them all."""
        if self.rules.limits_rounds and len(stages) > scopes.MOST_STAGES:
            return ",\n".join(map(self.scope, scopes.divided(stages, last)))
        return ",\n".join(map(self.cte, stages))

    def scope(self, stages: Sequence[Relation]) -> str:
        """Returns one CTE that holds the stages, and gives the rows of the last."""
        if len(stages) == 1:
            return self.cte(stages[0])
        return f"{self.title(stages[-1])} AS ({scopes.SCOPE.format(self.nest(stages))})"

    def nest(self, stages: Sequence[Relation]) -> str:
        """Returns the SELECT of the last stage, with the others inside it."""
        for stage in stages:
            lines = [*self.heading(stage, INDENT), *self.select(stage, INDENT)]
            self.nested[stage] = "\n".join(INDENT + line for line in lines)
        return self.nested.pop(stages[-1])

    def heading(self, relation: Relation, indent: str) -> list[str]:
        return comment(relation.comment if isinstance(relation, Select) else "", indent)

    def cte(self, relation: Relation) -> str:
        lines = self.heading(relation, "")
        hint = "NOT MATERIALIZED " if relation in self.streamed else ""
        body = [INDENT + clause for clause in self.select(relation, INDENT)]
        return "\n".join([*lines, f"{self.title(relation)} AS {hint}(", *body, ")"])

    def select(
        self,
        relation: Relation,
        indent: str,
        names: Sequence[str] | None = None,
        is_last: bool = False,
    ) -> list[str]:
        """Returns the lines of a relation's SELECT, and records which columns it has."""
        self.held[relation] = set(relation.columns)
        match relation:
            case Source():
                return self.source(relation, indent)
            case Steps():
                return self.steps(relation)
            case Union():
                return self.union(relation, indent)
            case Join():
                return self.join(relation, indent)
            case Select():
                return self.stage(relation, indent, names, is_last)
        raise TypeError(f"SQL has no {type(relation).__name__}")

    def item(self, name: str, value: str | None = None, note: str = "") -> Item:
        alias = self.writer.name(name)
        return Item(alias if value is None else value, name, alias, note)

    def select_list(self, relation: Relation, items: Sequence[Item], indent: str) -> list[str]:
        lines = self.lines(items, indent + INDENT)
        lines[-1] = lines[-1].removesuffix(",")
        first, *rest = lines
        fits = len(f"{indent}SELECT {first}") <= WIDTH and "\n" not in first
        if fits and not first.startswith("--"):
            return [f"SELECT {first}", *(INDENT + line for line in rest)]
        return ["SELECT", *(INDENT + line for line in lines)]

    def lines(self, items: Sequence[Item], indent: str) -> list[str]:
        """Returns the lines of a select list, each ending in a comma. Short entries share one."""
        lines = []
        for is_short, run in groupby(items, lambda item: len(item.text) < 48 and not item.note):
            if is_short:
                lines += [f"{line}," for line in packed((item.text for item in run), indent)]
                continue
            for item in run:
                value = wrapped(item.value, indent, self.writer.backslashes, len(item.alias) + 5)
                text = item.text if item.is_verbatim else f"{value} AS {item.alias}"
                lines += [*comment(item.note, indent), f"{text},"]
        return lines

    def source(self, relation: Source, indent: str) -> list[str]:
        """Returns the SELECT that reads the user's table, and gives its columns private names."""
        # Where an alias would hide a column from the user's SQL, it is given only afterwards.
        words = _users_words(relation) if self.rules.aliases_shadow else set()
        aliases = {name: unused_name(name, words) for name in relation.columns}
        form, dialect = self.rules.forms.get("input", "{}"), self.rules.writer
        items = [
            self.item(aliases[name], form.format(user_sql(node, dialect)))._replace(
                is_verbatim=True
            )
            for name, node in relation.columns.items()
        ]
        clauses = [*self.select_list(relation, items, indent), f"FROM {relation.table} AS {SOURCE}"]
        if relation.where:
            clauses.append(f"WHERE {user_sql(relation.where, dialect)}")
        if list(aliases) == list(aliases.values()):
            return clauses
        outer = [self.item(name, alias) for name, alias in aliases.items()]
        inner = (INDENT + clause for clause in clauses)
        return [*self.select_list(relation, outer, indent), "FROM (", *inner, ")"]

    def stage(
        self, relation: Select, indent: str, names: Sequence[str] | None, is_last: bool
    ) -> list[str]:
        (source,) = relation.inputs
        computed = {name: node for name, node in relation.columns.items() if node != column(name)}
        shadowed = frozenset(computed if self.rules.aliases_shadow else ())

        def text(node: Expr) -> str:
            if node.is_string and self.rules.untyped_strings:
                node = exp.cast(node, "text")
            if isinstance(node, exp.Null):
                node = sql("null::double")
            qualified = shadowed and shadowed.intersection(read_by(node))
            return self.writer.in_stage(node, qualified, self.titles[source] if qualified else "")

        if relation.group == relation.keys or source in self.small:
            self.small.add(relation)
        listed = relation.columns
        items = []
        if not is_last and self.passes_everything(relation, computed):
            self.held[relation] |= self.held[source]
            listed, items = computed, [Item("*", "*", "*")]
        items += [
            self.item(name, text(node), relation.notes.get(name, ""))
            for name, node in listed.items()
        ]
        if names:
            quoted = (self.writer.name(name, quoted=True) for name in names)
            items = [item._replace(alias=alias) for item, alias in zip(items, quoted, strict=False)]
        if relation.group == () and not any(map(_aggregates, computed.values())):
            items.append(self.item("n_rows", "COUNT(*)"))  # It makes the SELECT an aggregate.
        clauses = [*self.select_list(relation, items, indent), f"FROM {self.table(source)}"]
        if relation.where and (condition := text(relation.where)) != "TRUE":
            clauses.append(wrapped(f"WHERE {condition}", indent, self.writer.backslashes))
        if relation.group:
            clauses.append(self.group_by([text(column(name)) for name in relation.group]))
        if relation.limit is not None:
            clauses.append(f"LIMIT {relation.limit}")
        elif relation.fenced and self.rules.fence:
            clauses.append(self.rules.fence)
        return clauses

    def passes_everything(self, relation: Select, computed: Mapping[str, Expr]) -> bool:
        """Says whether a * can pass columns on. No unread one may go through many rows."""
        held = self.held[relation.inputs[0]]
        if relation.group is not None or held & computed.keys():
            return False
        if self.rules.limits_rounds:  # A * takes the analyzer one more round than a list does.
            return False
        return relation in self.small or held <= relation.columns.keys()

    def group_by(self, keys: Sequence[str]) -> str:
        return "GROUP BY " + ", ".join(keys)

    def join(self, relation: Join, indent: str) -> list[str]:
        left, right = relation.inputs
        if relation.is_scalar:
            read = {n: f"(SELECT {n} FROM {self.table(right)})" for n in relation.offered[1]}
            items = [self.item(name, read.get(name)) for name in relation.columns]
            return [*self.select_list(relation, items, indent), f"FROM {self.table(left)}"]
        both = self.held[left] & self.held[right]
        titles, other = [self.titles[left], self.titles[right]], self.table(right)
        if left is right:
            titles[1] += "_again"
            other += f" AS {titles[1]}"

        def of(side: int, name: str) -> Expr:
            return exp.column(name, titles[side]) if name in both else column(name)

        items = [
            self.item(name, self.writer.text(of(0 if name in relation.offered[0] else 1, name)))
            for name in relation.columns
        ]
        clauses = [*self.select_list(relation, items, indent), f"FROM {self.table(left)}"]
        if not relation.on:
            return [*clauses, f"CROSS JOIN {other}"]
        same = [exp.NullSafeEQ(this=of(0, key), expression=of(1, key)) for key in relation.on]
        kind = "LEFT JOIN" if relation.keeps_left else "JOIN"
        condition = f"ON {self.writer.text(joined(exp.And, same))}"
        if right in self.nested:  # Its comments must not be wrapped.
            clauses.append(f"{kind} {other}")
        else:
            condition = f"{kind} {other} {condition}"
        return [*clauses, wrapped(condition, indent, self.writer.backslashes)]

    def union(self, relation: Union, indent: str) -> list[str]:
        def absent(name: str) -> str:
            # PostgreSQL types a union two inputs at a time, and takes two NULLs for text.
            typed = any(name in early for early in relation.offered[:2])
            return "NULL" if typed else self.writer.text(sql("null::double"))

        clauses = []
        for source, offered in zip(relation.inputs, relation.offered, strict=True):
            items = [self.item(n, None if n in offered else absent(n)) for n in relation.columns]
            clauses += ["UNION ALL", *self.select_list(relation, items, indent)]
            clauses.append(f"FROM {self.table(source)}")
        return clauses[1:]

    def steps(self, relation: Steps) -> list[str]:
        """Returns a SELECT of the integers from 0 up to the relation's count.

        They are built from digits, as engines limit a UNION's length and share no way to count.
        """

        def digits(base: int, name: str) -> list[str]:
            selects = [f"SELECT 0 AS {name}", *(f"UNION ALL SELECT {i}" for i in range(1, base))]
            return [" ".join(selects[i : i + 5]) for i in range(0, base, 5)]

        if not isinstance(size := relation.count, int):
            raise LookupError(f"${size.name} was not filled in")
        if size <= 20:
            return digits(size, "step")
        places = range(len(str(size - 1)))
        step = " + ".join(f"d{i} * {10**i}" if i else "d0" for i in places)
        clauses = [f"SELECT {step} AS step"]
        for i in places:
            lines = digits(min(10, (size - 1) // 10**i + 1), f"d{i}")
            opening = "CROSS JOIN (" if i else "FROM ("
            clauses += [opening, *(INDENT + line for line in lines), f") AS digits_{i}"]
        return [*clauses, f"WHERE {step} < {size}"]


def comment(text: str, indent: str) -> list[str]:
    """Returns the text as lines of a comment, which fit after the indent."""
    return [f"-- {line}" for line in textwrap.wrap(text, WIDTH - len(indent) - 3)]


def _aggregates(node: Expr) -> bool:
    return bool(node.find(exp.AggFunc)) or called(node) == "sorted_array"


def _depth(relations: Sequence[Relation]) -> int:
    """Returns the length of the longest chain. Each relation comes after its inputs."""
    depths: dict[Relation, int] = {}
    for relation in relations:
        depths[relation] = 1 + max((depths[source] for source in relation.inputs), default=0)
    return max(depths.values())


def _row_by_row(relations: Sequence[Relation]) -> set[Relation]:
    """Returns the stages that are cheap and safe to run twice.

    They have no aggregate or window behind them, and none of the user's SQL, which may be random.
    """
    plain: set[Relation] = set()
    for relation in relations:
        nodes = list(relation.columns.values())
        if isinstance(relation, Select | Source) and relation.where:
            nodes.append(relation.where)
        aggregates = isinstance(relation, Select) and relation.group is not None
        varies = any(holds(node, exp.Window, exp.Var) for node in nodes)
        if not aggregates and not varies and plain.issuperset(relation.inputs):
            plain.add(relation)
    return plain


def _users_words(source: Source) -> set[str]:
    """Returns every word of the user's SQL, in lower case."""
    nodes = (source.where, *source.columns.values())
    texts = [
        source.table,
        *(part.this for node in nodes if node for part in node.find_all(exp.Var)),
    ]
    return set(re.findall(r"\w+", " ".join(texts).lower()))


def unused_name(name: str, taken: set[str]) -> str:
    """Returns the name, with a number after it if it is taken."""
    options = (f"{name}_{i}" if i > 1 else name for i in count(1))
    return next(option for option in options if option not in taken)
