"""Relations as SQL text: a chain of CTEs that means the same in every dialect."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count, groupby

from sqlglot import exp

from sqleval.layout import INDENT, packed, wrapped
from sqleval.relation import Relation, prune
from sqleval.spelling import Speller
from sqleval.tree import Node, column, fold, sql

SOURCE = "src"

# Stages whose columns are dear to compute and often read.
_FENCED = ("inputs", "folded", "coded", "observations")


@lru_cache(maxsize=256)
def render(
    result: Relation,
    dialect: str,
    names: tuple[str, ...] = (),
    order: tuple[str, ...] = (),
    rescan: bool = False,
) -> str:
    """`names` replaces the names of the result's first columns, and drops the rest.

    With `rescan`, a row-by-row stage that is read twice is run twice rather than stored.
    """
    *stages, last = relations = prune(result)
    writer = _Writer(dialect, _titles(relations))
    streamed = _row_by_row(stages) if rescan else set()
    ctes = [
        f"{writer.title(stage)} AS {'NOT MATERIALIZED ' * (stage in streamed)}"
        f"(\n{writer.select(stage, INDENT)}\n)"
        for stage in stages
    ]
    parts = ["WITH " + ",\n".join(ctes)] if ctes else []
    parts.append(writer.select(last, "", names))
    if order:
        keys = [
            f"{writer.title(last.inputs[0])}.{writer.speller.name(name.lstrip('-'))}"
            f" {'DESC' if name.startswith('-') else 'ASC'} NULLS LAST"
            for name in order
        ]
        parts.append("ORDER BY " + ", ".join(keys))
    return "\n".join(parts)


def _row_by_row(stages: Sequence[Relation]) -> set[Relation]:
    """Stages with no aggregate or window behind them, nor the user's SQL, which may be random."""
    found: set[Relation] = set()
    for stage in stages:
        nodes = filter(None, (stage.where, *stage.columns.values()))
        plain = stage.group is None and not any(n.find(exp.Window, exp.Var) for n in nodes)
        if plain and found.issuperset(stage.inputs):
            found.add(stage)
    return found


def bracketed(text: str) -> str:
    return f"({text}\n)" if "--" in text else f"({text})"


def user_sql(node: Node, dialect: str) -> str:
    """A column of the source, or SQL over it. SQLite takes a name that it lacks for a string,
    unless the name is qualified."""
    if isinstance(node, exp.Var):
        return bracketed(node.this)
    return f"{SOURCE}.{Speller(dialect).name(node.name, quoted=True)}"


def _users_words(source: Relation) -> set[str]:
    nodes = (source.where, *source.columns.values())
    texts = [source.detail, *(node.this for node in nodes if isinstance(node, exp.Var))]
    return set(re.findall(r"\w+", " ".join(texts).lower()))


def _free(name: str, taken: set[str]) -> str:
    options = (f"{name}_{i}" if i > 1 else name for i in count(1))
    return next(option for option in options if option not in taken)


def _titles(relations: Sequence[Relation]) -> dict[Relation, str]:
    """CTE names that hide neither each other, a column, nor a table that the user's SQL names."""
    taken = {name for relation in relations for name in relation.columns}
    taken = taken.union(*(_users_words(found) for found in relations if found.kind == "source"))
    titles = {}
    for relation in relations:
        titles[relation] = _free(relation.name, taken)
        taken.add(titles[relation])
    return titles


class _Writer:
    """Lays out each SELECT. Users' own SQL is neither parsed nor indented."""

    def __init__(self, dialect: str, titles: Mapping[Relation, str]) -> None:
        self.dialect, self.speller, self.titles = dialect, Speller(dialect), titles
        self.rules = self.speller.rules

    def title(self, relation: Relation) -> str:
        return self.speller.name(self.titles[relation])

    def select(self, relation: Relation, indent: str, names: Sequence[str] = ()) -> str:
        if relation.kind == "steps":
            clauses = _steps(relation.detail)
        elif relation.kind == "union":
            clauses = self._union(relation, indent)
        elif relation.kind == "source":
            clauses = self._source(relation, indent)
        else:
            clauses = self._stage(relation, indent, names)
        return "\n".join(indent + clause for clause in clauses)

    def _columns(self, items: Sequence[tuple[str, str]], indent: str) -> list[str]:
        """From values and their names. Columns that only pass through share lines."""
        lines: list[str] = []
        for passes, run in groupby(items, lambda item: item[0] == item[1]):
            texts = [name if passes else f"{value} AS {name}" for value, name in run]
            lines += packed(texts, indent + INDENT) if passes else texts
        if len(lines) == 1 and len(lines[0]) < 80:
            return [f"SELECT {lines[0]}"]
        return ["SELECT", *(f"{INDENT}{line}," for line in lines[:-1]), INDENT + lines[-1]]

    def _source(self, relation: Relation, indent: str) -> list[str]:
        # Where an alias would hide a column from the user's SQL, it is given only afterwards.
        words = _users_words(relation) if self.rules.aliases_shadow else set()
        aliases = [(_free(name, words), name) for name in relation.columns]
        form = self.rules.forms.get("input", "{}")
        items = [
            (form.format(user_sql(relation.columns[name], self.dialect)), first)
            for first, name in aliases
        ]
        clauses = [*self._columns(items, indent), f"FROM {relation.detail} AS {SOURCE}"]
        if relation.where:
            clauses.append(f"WHERE {user_sql(relation.where, self.dialect)}")
        if any(first != name for first, name in aliases):
            return [*self._columns(aliases, indent), "FROM (", *(INDENT + c for c in clauses), ")"]
        return clauses

    def _stage(self, relation: Relation, indent: str, names: Sequence[str]) -> list[str]:
        first, *rest = relation.inputs
        columns = dict(zip(names, relation.columns.values(), strict=False)) or relation.columns
        tables = {
            name: self.titles[source]
            for source in reversed(relation.inputs)
            for name in source.columns
            if sum(name in other.columns for other in relation.inputs) > 1
            or (self.rules.aliases_shadow and columns.get(name, column(name)) != column(name))
        }

        def text(node: Node, depth: str = "") -> str:
            flat = self.speller.text(node, tables)
            return wrapped(flat, indent + depth, self.speller.backslashes)

        items = [
            (text(node, INDENT), self.speller.name(name, quoted=bool(names)))
            for name, node in columns.items()
        ]
        clauses = [*self._columns(items, indent), f"FROM {self.title(first)}"]
        for source in rest:
            same = [
                exp.NullSafeEQ(
                    this=exp.column(key, self.titles[first]),
                    expression=exp.column(key, self.titles[source]),
                )
                for key in relation.keys
                if key in first.columns and key in source.columns
            ]
            if same:
                join = "LEFT JOIN" if relation.kind == "outer" else "JOIN"
                clauses.append(f"{join} {self.title(source)} ON {text(fold(exp.And, same))}")
            else:
                clauses.append(f"CROSS JOIN {self.title(source)}")
        if relation.where and (condition := text(relation.where)) != "TRUE":
            clauses.append(f"WHERE {condition}")
        if relation.group:
            clauses.append("GROUP BY " + ", ".join(text(column(name)) for name in relation.group))
        if relation.kind == "select" and relation.detail:
            clauses.append(f"LIMIT {relation.detail}")
        elif self.rules.fence and relation.name in _FENCED:
            clauses.append(self.rules.fence)
        return clauses

    def _union(self, relation: Relation, indent: str) -> list[str]:
        def value(name: str, offered: frozenset[str]) -> str:
            if name in offered:
                return self.speller.name(name)
            # PostgreSQL types a union two inputs at a time, and takes two NULLs for text.
            typed = any(name in early for early in relation.detail[:2])
            return "NULL" if typed else self.speller.text(sql("null::double"))

        clauses = []
        for source, offered in zip(relation.inputs, relation.detail, strict=True):
            items = [(value(name, offered), self.speller.name(name)) for name in relation.columns]
            clauses += ["UNION ALL", *self._columns(items, indent), f"FROM {self.title(source)}"]
        return clauses[1:]


def _steps(size: int) -> list[str]:
    """Built from digits, as engines limit the length of a UNION and share no way to count."""

    def digits(base: int, name: str) -> list[str]:
        selects = [f"SELECT 0 AS {name}", *(f"UNION ALL SELECT {i}" for i in range(1, base))]
        return [" ".join(selects[i : i + 5]) for i in range(0, base, 5)]

    if size <= 20:
        return digits(size, "step")
    places = range(len(str(size - 1)))
    step = " + ".join(f"d{i} * {10**i}" if i else "d0" for i in places)
    clauses = [f"SELECT {step} AS step"]
    for i in places:
        lines = digits(min(10, (size - 1) // 10**i + 1), f"d{i}")
        clauses += [
            "CROSS JOIN (" if i else "FROM (",
            *(INDENT + x for x in lines),
            f") AS digits_{i}",
        ]
    return [*clauses, f"WHERE {step} < {size}"]
