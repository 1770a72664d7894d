"""Generates the metric reference in the docs, and the stubs that type checkers read."""

import re
from inspect import formatannotation
from types import UnionType
from typing import Union, get_args, get_origin

from sqleval import catalog
from sqleval.api import floats
from sqleval.arguments import Shared, declared
from sqleval.verbs import VERBS

INTRODUCTION = """\
<!-- Generated from sql/metrics/ by `make generate`. -->

# Metrics

`sqleval metrics NAME` shows a metric's formula, and `sqleval.metrics()` returns this catalog.
Names in bold are the default set. An alias gives the same figure in a column of its own name.
"""
FAMILIES = {
    "threshold": "At a threshold",
    "ranking": "Of the ranking",
    "probability": "Of probabilities",
    "multiclass": "Only for more classes",
    "multilabel": "Only for tags",
}
OVERLOADS = """\
# Generated from the verbs' arguments by `make generate`.
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal, ParamSpec, Unpack, overload

from polars import DataFrame

from sqleval.api.joins import JoinedModels, Labeled
from sqleval.arguments import Array, Expression, Grouping, Outcomes, Raw, Scored, Shared, Unlabeled
from sqleval.catalog import Metric

_P = ParamSpec("_P")

{}
@overload
def to_sql(verb: Callable[_P, DataFrame], *args: _P.args, **arguments: _P.kwargs) -> str: ...
"""


def files() -> dict[str, str]:
    return {
        "docs/metrics.md": _page(),
        "sqleval/polars.pyi": _stub(),
        "sqleval/arrays.pyi": _arrays_stub(),
        "sqleval/api/overloads.pyi": _overloads(),
    }


def _page() -> str:
    lines = [INTRODUCTION]
    entries = [metric.entry for metric in catalog.everything()]
    for family, title in FAMILIES.items():
        lines += [
            f"## {title}\n",
            "| Name | Meaning | Range | Better | Interval |",
            "|---" * 5 + "|",
        ]
        for entry in (entry for entry in entries if entry["family"] == family):
            name = f"**`{entry['name']}`**" if entry["default"] else f"`{entry['name']}`"
            meaning = entry["description"]
            if entry["aliases"]:
                meaning += f" Aliases: {entry['aliases']}."
            span = f"{entry['low']:g} to {entry['high']:g}"
            cells = [name, meaning, span, entry["better"], entry["interval"] or "none"]
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


def _stub() -> str:
    header = (
        "# Generated from sql/metrics/ by `make generate`.\n"
        "from sqleval.api.evaluating import evaluate as evaluate\n"
        "from sqleval.api.expressions import MetricFunction\n"
        "from sqleval.api.expressions import metric as metric\n\n"
    )
    return header + "".join(f"{name}: MetricFunction\n" for name in catalog.builtin())


def _arrays_stub() -> str:
    header = (
        "# Generated from sql/metrics/ by `make generate`.\n"
        "from sqleval.api.floats import FloatFunction\n"
        "from sqleval.api.floats import metric as metric\n\n"
    )
    return header + "".join(f"{name}: FloatFunction\n" for name in floats.names())


def _overloads() -> str:
    """Returns the stub with an overload of `to_sql` for each verb.

    A verb whose name is known only at run time takes the shared arguments alone.
    """
    overloads = []
    for verb, function in [*VERBS.items(), (None, None)]:
        shared = get_args(function.__annotations__["shared"])[0] if function else Shared
        keywords = [
            f"{name}: {_spelled(each.type)} = ..."
            for name, each in (declared(function) if function else {}).items()
            if name not in ("source", *shared.__annotations__)
        ]
        named = f'Literal["{verb}"]' if verb else "str"
        parameters = [f"verb: {named}", "source: str | Path | Raw | Labeled | JoinedModels"]
        if keywords:
            parameters += ["*", *keywords]
        parameters.append(f"**shared: Unpack[{shared.__name__}]")
        lines = "".join(map(_formatted, parameters))
        overloads.append(f"@overload\ndef to_sql(\n{lines}) -> str: ...")
    return OVERLOADS.format("\n".join(overloads))


def _formatted(parameter: str) -> str:
    """Returns a parameter's lines as ruff writes them, which breaks a long union at each bar."""
    line = f"    {parameter},"
    return (line if len(line) <= 100 else re.sub(r" \|(?![^[]*\])", "\n    |", line)) + "\n"


def _spelled(annotation: object) -> str:
    """Returns a type as source code, with no module before its names."""
    if get_origin(annotation) in (Union, UnionType):
        return " | ".join(map(_spelled, get_args(annotation)))
    text = re.sub(r"(\w+\.)+", "", formatannotation(annotation))
    return text.replace("NoneType", "None").replace("'", '"')
