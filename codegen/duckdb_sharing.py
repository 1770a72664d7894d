"""Writes only once a stage that several DuckDB macros have, or a formula that many metrics do."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from codegen.duckdb_writer import ARGUMENTS, MacroWriter
from codegen.templates import Formula, by_metrics, parts
from sqleval.compile.sql.statements import comment, unused_name
from sqleval.compile.sql.wrapping import INDENT
from sqleval.ir.folding import Expr

# While a stage is laid out, its inputs have these names, so that equal stages get equal text.
INPUTS = ("sqleval__first", "sqleval__second", "sqleval__third")
FEWEST_LINES = 4  # A shorter stage is easier to read where it is used.
FEWEST_METRICS = 4
LONGEST_LINE = (
    112  # With its indent and brackets, such a CTE is as wide as the hand-written macros.
)


class Use(NamedTuple):
    name: str
    title: str
    comment: str
    select: str
    inputs: Sequence[str]
    kept: str = ""  # a select list that narrows the stage, if it has many unread columns


class SharedStages:
    """Collects the CTEs of all the macros. One that recurs becomes a private macro of its own."""

    def __init__(self) -> None:
        self.uses: list[Use] = []
        self.explained: set[str] = set()  # The file has these comments already.

    def placeholder(self, use: Use) -> str:
        """Returns the text that stands for a CTE, until `resolved` replaces it."""
        self.uses.append(use)
        return f"<cte {len(self.uses) - 1}>"

    def resolved(self, texts: Mapping[str, str]) -> dict[str, str]:
        """Returns the texts with their CTEs written out, and the macros of those as "stages"."""
        counts = Counter(use.select for use in self.uses)
        names: dict[str, str] = {}
        macros = []
        for use in self.uses:
            is_long = use.select.count("\n") + 1 >= FEWEST_LINES
            if counts[use.select] > 1 and is_long and use.inputs and use.select not in names:
                names[use.select] = unused_name(f"sqleval__stage_{use.name}", {*names.values()})
                macros.append(self._macro(names[use.select], use))

        def cte(match: re.Match[str]) -> str:
            use = self.uses[int(match[1])]
            if use.select in names:
                arguments = [*(f"'{title}'" for title in use.inputs), *_arguments(use.select)]
                rows = f"FROM {names[use.select]}({', '.join(arguments)})"
                narrowed = f"\n{INDENT}SELECT {use.kept}\n" if use.kept else ""
                return f"{use.title} AS ({rows}{narrowed})"
            select = _with_inputs(use.select, use.inputs.__getitem__)
            heading, short = self._heading(use), " ".join(map(str.strip, select.split("\n")))
            if len(use.title) + len(short) < LONGEST_LINE and "--" not in select and not use.kept:
                return f"{heading}{use.title} AS ({short})"
            # DuckDB lets FROM come first, so a stage's first line can say what it reads.
            lines, first = select.split("\n"), ""
            if len(use.inputs) == 1 and f"FROM {use.inputs[0]}" in lines:
                first = lines.pop(lines.index(f"FROM {use.inputs[0]}"))
            opening, closing = ("FROM (", f") SELECT {use.kept})") if use.kept else ("", ")")
            return "\n".join(
                [
                    f"{heading}{use.title} AS ({opening}{first}",
                    *(INDENT + x for x in lines),
                    closing,
                ]
            )

        written = {name: re.sub(r"<cte (\d+)>", cte, text) for name, text in texts.items()}
        return written | {"stages": "\n\n".join(macros)}

    def _heading(self, use: Use) -> str:
        """Explains a stage only where the file first has it."""
        is_new = use.comment not in self.explained
        self.explained.add(use.comment)
        return "".join(f"{line}\n" for line in comment(use.comment, INDENT)) if is_new else ""

    def _macro(self, name: str, use: Use) -> str:
        tables = [f"{title.removeprefix('sqleval__')}__" for title in INPUTS[: len(use.inputs)]]
        select = use.select
        for title, table in zip(INPUTS, tables, strict=False):
            select = select.replace(f"'{title}'", table)
            select = re.sub(
                rf"\b(FROM|JOIN) {title}\b(?!\.)", rf"\1 query_table({table}) {title}", select
            )
            if f"{title}." not in select:
                select = select.replace(f") {title}", ")")
        signature = f"{name}({', '.join([*tables, *_arguments(select)])})"
        return f"{self._heading(use)}CREATE OR REPLACE MACRO {signature} AS TABLE\n{select};"


def _with_inputs(select: str, title_of: Callable[[int], str]) -> str:
    return re.sub(rf"\b({'|'.join(INPUTS)})\b", lambda x: title_of(INPUTS.index(x[0])), select)


def _arguments(select: str) -> list[str]:
    """Returns the macro's arguments that a stage reads."""
    words = set(re.findall(r"\w+", re.sub(r"--.*|'[^'\n]*'", "", select)))
    return [name for name in ARGUMENTS if name in words]


class Compact(NamedTuple):
    """These entries of a select list compute the columns `names`, by DuckDB's COLUMNS.

    One COLUMNS stands for one column of each metric. So where a formula reads several, they are
    first made the fields of a struct, by the SQL that one of the `packs` writes.
    """

    names: set[str]
    entries: list[tuple[str, str, str]]  # each a formula, its alias and its comment
    packs: list[str]


def compact(
    writer: MacroWriter, formulas: Mapping[str, Expr], notes: Mapping[str, str], held: set[str]
) -> Compact:
    """Finds the formulas that many metrics share. The stage's input has the columns `held`."""
    given = {name: Formula(node, "", notes.get(name, "")) for name, node in formulas.items()}
    found = Compact(set(), [], [])
    for stems, shared in by_metrics(given, "{}@{}".format).items():
        ending, fields = f"__{len(found.packs) + 1}", dict[str, None]()
        for alias, formula in shared.items() if len(stems) >= FEWEST_METRICS else ():
            text = writer.text(formula.node)
            if not (slots := dict.fromkeys(re.findall(r"\w*@\w+", text))):
                continue
            if len(slots) == 1 and _matches_only(slot := min(slots), stems, held):
                text = text.replace(slot, f"COLUMNS(sqleval__of_each('{slot}'))")
            else:
                text = re.sub(r"\w*@\w+", rf"COLUMNS('(.*){ending}$')['\g<0>']", text)
                fields |= slots
            found.names.update(alias.replace("@", stem) for stem in stems)
            found.entries.append((text, "'" + alias.replace("@", "\\1") + "'", formula.note))
        if fields:
            found.packs.append(
                f"sqleval__structs({writer.set_of(stems)}, {list(fields)}, '{ending}')"
            )
    return found


def _matches_only(slot: str, stems: Sequence[str], held: set[str]) -> bool:
    return {n for n in held if pattern_of(n) == slot} == {slot.replace("@", x) for x in stems}


def pattern_of(name: str) -> str:
    """Returns a column's name with @ in place of its metric, if it is a metric's."""
    split = parts(name)
    return f"{split[0]}@{split[2]}" if split else name


def patterns(wanted: set[str], others: set[str]) -> list[str]:
    """Returns names and patterns that match all the `wanted` columns, and none of the `others`."""
    shared = set(map(pattern_of, others))
    return sorted({name if pattern_of(name) in shared else pattern_of(name) for name in wanted})
