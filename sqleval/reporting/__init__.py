"""Builds the report: one page that opens offline and holds only aggregates."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Annotated, Any, Unpack

from sqleval import plot
from sqleval.api.signatures import spelled_out
from sqleval.arguments import (
    Across,
    CiMethod,
    Cluster,
    Confidence,
    CostFn,
    CostFp,
    Over,
    Per,
    Raw,
    Shared,
    Threshold,
    Top,
    as_list,
    is_by_class,
    prices,
)
from sqleval.engines.sources import input_files, is_local
from sqleval.errors import Error
from sqleval.planning.inputs.joined import Joined
from sqleval.planning.inputs.observations import price_columns
from sqleval.planning.settings import DEFAULT_THRESHOLD, Settings


@dataclass(frozen=True, repr=False)
class Report:
    """A Report is a finished page. It prints its opening answer, and a notebook displays it."""

    html: str
    _answer: str = ""
    _inputs: Sequence[Path] = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the whole page or nothing, and never over the data that it reports on."""
        from sqleval.files.write import write

        write(_page_path(path), self.html, inputs=self._inputs)

    def __str__(self) -> str:
        return self._answer

    def __repr__(self) -> str:
        return f"<sqleval.Report of {len(self.html.encode()) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts away from the notebook's.
        return (
            '<iframe title="sqleval report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 800px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def _page_path(path: str | os.PathLike[str]) -> Path:
    if Path(path).suffix.lower() not in ("", ".html", ".htm"):
        raise Error(f"A report is a web page, so it cannot be saved as {path}. End it in .html.")
    return Path(path)


@spelled_out("sqleval")
def report(
    source: Any = None,
    *,
    output: Annotated[str | os.PathLike[str] | None, "File to write: .html."] = None,
    threshold: Threshold = None,
    top: Top = None,
    per: Per = None,
    cost_fp: CostFp = None,
    cost_fn: CostFn = None,
    across: Across = None,
    over: Over = None,
    ci: Confidence = 0.95,
    ci_method: CiMethod = "adjusted",
    cluster: Cluster = None,
    title: Annotated[str | None, "Heading of the page."] = None,
    **shared: Unpack[Shared],
) -> Report:
    """One page that opens offline: which model is best, how good, where weak, and what changed.

    >>> page = sqleval.report("fixtures/outbreaks.parquet", label="outbreak", score="risk")
    >>> page.save("report.html")
    """
    plot.require()
    from sqleval.api.rereading import rereadable
    from sqleval.reporting import answer, page
    from sqleval.reporting.gathering import gather
    from sqleval.reporting.request import Request

    if output is not None:
        _page_path(output)
    if isinstance(over, list | tuple):
        raise Error('over takes one column, such as over="month".')
    each = threshold if is_by_class(threshold) else None
    cut = threshold if each is None else DEFAULT_THRESHOLD
    settings = Settings.checked(cut, ci=ci, ci_method=ci_method, cluster=cluster, top=top, per=per)
    costs, keys = prices(cost_fp, cost_fn), [*as_list(across), *as_list(over)]
    if costs and shared.get("prediction") is not None:
        raise Error("Costs choose a threshold, and prediction is already a class. Pass score.")
    reading = rereadable(
        source, shared, keys, price_columns(costs), cluster=cluster, top=top, per=per
    )
    with reading as (readable, arguments):
        request = Request(readable, arguments, settings, costs, as_list(across), over, each)
        findings = gather(request)
    con = shared.get("con")
    opening = answer.answers(findings)
    html = page.render(findings, opening, title, _describe(source, con))
    result = Report(html, answer.as_text(opening), input_files(source, con))
    if output is not None:
        result.save(output)
    return result


def _describe(source: Any, con: Any) -> str | None:
    """Returns a name for the source that is safe to mail. Paths and SQL can hold secrets."""
    from sqleval.files.locate import entries

    if isinstance(source, Joined):
        return _describe(source.predictions, con or source.options.get("con"))
    if isinstance(source, str | os.PathLike | list | tuple) and is_local(source, con):
        first, *more = entries(source)
        first = first.partition("?")[0] if "://" in first else first
        name = "standard input" if first == "-" else Path(first).absolute().name
        return f"{name} and {len(more):,} more" if more else name
    if isinstance(source, str):
        return "a remote file" if "://" in source else source
    return "a query" if isinstance(source, Raw) else None
