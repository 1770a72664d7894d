"""Lays a verb's result out as tables and sentences.

A verb gets a plain table, unless a function here is registered as its layout.
"""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl

from sqleval import catalog, verbs
from sqleval.api.recalibration import Recalibration
from sqleval.arguments import as_list
from sqleval.escaping import printable
from sqleval.planning.result import Result
from sqleval.plot.names import reference, rule, segment
from sqleval.reporting.wording import explanation, is_clear
from sqleval.tables import text
from sqleval.tables.display import Display, stacked
from sqleval.tables.text import MOST_ROWS, key, table
from sqleval.verbs.traits import Arguments

Draw = Callable[[Result, Arguments], Display]
PSI = pl.col("^psi$").round(4)  # Smaller differences mean nothing.
MOST_SIDEWAYS = 12  # A table that is too wide is turned on its side if it has this few rows.
MOST_NAMED = 10  # A sentence names at most this many segments.
LONGEST_CELL = 50
SHORT_TITLES = {"balanced_accuracy": "balanced"}


class Layout(NamedTuple):
    draw: Draw
    needs_details: bool = False  # whether it reads the columns whose role is "detail"
    takes_empty: bool = False  # If not, a result with no rows gets the plain table.


_LAYOUTS: dict[str, Layout] = {}


def _layout(verb: Callable[..., Any], **options: bool) -> Callable[[Draw], Draw]:
    """Registers a function as the layout of a verb. `options` are fields of `Layout`."""

    def register(function: Draw) -> Draw:
        _LAYOUTS[verb.__name__] = Layout(function, **options)
        return function

    return register


def needs_details(verb: str) -> bool:
    """Whether the verb must be run in full for its table."""
    return verb in _LAYOUTS and _LAYOUTS[verb].needs_details


def draw(verb: str, result: Result, arguments: Arguments) -> Display:
    """Returns the display of the result that a verb gave for these arguments."""
    layout = _LAYOUTS.get(verb, Layout(_plain))
    if result.frame.is_empty() and not layout.takes_empty:
        layout = Layout(_plain)
    if not layout.needs_details:
        result = result.without("detail")
    if result.names("grouped_by"):
        result = _with_totals(result)
    return layout.draw(result, arguments)


def _plain(result: Result, arguments: Arguments) -> Display:
    return table(result.frame, len(result.keys + result.names("row")), result.keys)


@_layout(verbs.evaluate.evaluate)
def _evaluate(result: Result, arguments: Arguments) -> Display:
    return _sideways(result, arguments)


def _sideways(result: Result, arguments: Arguments, unrounded: Sequence[str] = ()) -> Display:
    """Lists the metrics down the page if there are few rows. Empty metrics are left out."""
    keys = result.keys
    exact = [*keys, *unrounded]
    always = [*exact, *_named(arguments)]
    frame = result.frame[[c.name for c in result.frame if c.name in always or c.count()]]
    cells = text.columns(frame.head(MOST_ROWS), exact)
    is_too_wide = text.width(cells) > text.room()
    if frame.height > (MOST_SIDEWAYS if is_too_wide else 1):
        return table(frame, len(keys), exact)
    turned = [list(row) for row in zip(*cells, strict=True)]
    if not keys:
        turned = [["metric", *turned[0]], ["value", *turned[1]]]
    return text.grid(turned, fixed=1, header=max(len(keys), 1))


@_layout(verbs.best_threshold.best_threshold)
def _best_threshold(result: Result, arguments: Arguments) -> Display:
    """Shows the threshold in full, so that it can be passed back."""
    return _sideways(result, arguments, unrounded=["threshold"])


@_layout(verbs.multiclass.evaluate_multiclass, takes_empty=True)
@_layout(verbs.multilabel.evaluate_multilabel, takes_empty=True)
def _multiclass(result: Result, arguments: Arguments) -> Display:
    if result.names("row"):
        return _each_class(result, arguments)
    result = result.without("undefined")  # The notices give these counts in words.
    return _sideways(result, arguments) if result.frame.height else _plain(result, arguments)


def _named(arguments: Arguments) -> list[str]:
    """Returns the names of the metrics that the call asked for."""
    return [str(metric).partition("=")[0].strip() for metric in as_list(arguments.get("metrics"))]


def _with_totals(result: Result) -> Result:
    """Drops grouped_by, and writes "(all)" for a key that is added up, as NULL may be a value."""
    frame, groups = result.frame, result.names("group")
    never_added_up = result.names("class")
    depth_of = {", ".join([*groups[:i], *never_added_up]): i for i in range(len(groups) + 1)}
    depths = [depth_of[names or ""] for names in frame["grouped_by"]]
    for i, name in enumerate(groups):
        rows = zip(frame[name], depths, strict=True)
        cells = [key(value) if i < depth else "(all)" for value, depth in rows]
        frame = frame.with_columns(pl.Series(name, cells, pl.String))
    return Result(frame, result.outputs).without("grouped_by")


def _parts(frame: pl.DataFrame, keys: Sequence[str]) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yields a line that names each group, and the group's rows."""
    by = pl.selectors.by_name(keys)
    for part in frame.partition_by(by, maintain_order=True) if keys else [frame]:
        title = ", ".join(f"{key(name)} = {key(part[name][0])}" for name in keys)
        yield (f"{title}\n" if title else ""), part


def _paragraph(*sentences: str) -> str:
    return (
        textwrap.fill(key(" ".join(sentences)), min(text.room(), 100), break_on_hyphens=False)
        + "\n"
    )


def _each_class(result: Result, arguments: Arguments) -> Display:
    """Shows the columns of scikit-learn's classification report, or the metrics asked for."""
    frame, keys = result.frame, result.keys
    usual = ["precision", "recall", "f1", "roc_auc"]
    names = _named(arguments) or usual
    keys += result.names("row")
    figures = frame.columns[len(keys) :]
    shown = [c for c in figures if c.removesuffix("_low").removesuffix("_high") in names]
    spare = [] if arguments.get("metrics") else ["roc_auc_low", "roc_auc_high", "roc_auc"]
    return table(frame[[*keys, *shown, "support"]], len(keys), keys, spare)


@_layout(verbs.confusion.confusion)
def _confusion(result: Result, arguments: Arguments) -> Display:
    """Shows a matrix, with the actual classes down and the predicted classes across."""
    frame, keys = result.frame, result.keys

    def matrix(cells: pl.DataFrame) -> Display:
        classes = [key(value) for value in cells["actual"].unique(maintain_order=True)]
        counts = text.numbers(cells["n"].to_list())
        columns = [[name, *counts[i :: len(classes)]] for i, name in enumerate(classes)]
        actual = ["predicted:", *(f"actual {name}" for name in classes)]
        return text.grid([actual, *columns], fixed=1)

    return stacked(title + matrix(part) for title, part in _parts(frame, keys))


@_layout(verbs.compare.compare)
def _compare(result: Result, arguments: Arguments) -> Display:
    frame, keys = result.frame, result.keys
    groups = result.without("model").keys
    figures = "^((model|baseline)_value|difference(_low|_high)?|p_value|p_adjusted)$"
    drawn = []
    is_split = arguments.get("across") is not None
    for _, rows in _parts(frame, ["model"]):
        defined = rows.filter(pl.col("model_value").is_not_null().any().over("metric"))
        rows = defined if defined.height and not arguments.get("metrics") else rows
        columns = rows.columns[len(keys) :]
        is_over = "groups_undefined" in columns
        whole = rows.filter(pl.col("across").is_null()) if is_split else rows
        names = [*groups, "metric"]
        if is_split:
            rows, names = rows.with_columns(_segments(rows)), [*groups, "segment", "metric"]
        sizes = ["n"] if groups or is_split else []
        undefined = ["groups_undefined"] if is_over and rows["groups_undefined"].sum() else []
        shown = rows.select(pl.selectors.by_name(*names, *sizes), figures, *undefined)
        titles = {"model_value": rows["model"][0], "baseline_value": rows["baseline"][0]}
        spare = ["n", "p_value", "baseline_value"]
        one_metric = whole.filter(metric=whole["metric"][-1])
        repeats = max((one_metric[name].n_unique() for name in result.names("class")), default=1)
        words = [f"on {one_metric['n'].sum() // repeats:,} cases"]
        if is_over:
            words.append(f"as the mean of {one_metric['groups'].sum() // repeats:,} groups")
        if "clusters" in columns and not groups:
            words.append(f"in {max(rows['clusters']):,} clusters")
        drawn.append(
            table(shown, len(names), groups, spare, titles, "metric") + ", ".join(words) + "\n"
        )
        if is_split:
            drawn[-1] += _where_worse(rows, groups, arguments.get("ci") or 0.95)
    return stacked(drawn)


def _where_worse(rows: pl.DataFrame, groups: Sequence[str], confidence: float) -> str:
    """Says where a model is worse than its baseline beyond chance, as a long table hides it."""
    better = {metric.name: metric.better for metric in catalog.everything()} | {"cost": "lower"}
    better |= {alias: metric.better for alias, metric in catalog.builtin().items()}
    places = [
        f"{row['metric']} in " + ", ".join([*(str(row[name]) for name in groups), row["segment"]])
        for row in rows.iter_rows(named=True)
        if is_clear(row, confidence)
        and better.get(row["metric"].lower()) == ("higher" if row["difference"] < 0 else "lower")
    ]
    if not places:
        return ""
    return _paragraph(f"{rows['model'][0]} is worse, beyond chance, on {_some(places)}.")


def _some(names: Sequence[str]) -> str:
    more = f"; and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more


@_layout(verbs.check.check)
def _check(result: Result, arguments: Arguments) -> Display:
    """The status stays beside its requirement, even if the counts have to go."""
    frame, keys = result.frame, result.keys
    if "reference_value" in frame.columns and frame["reference_value"].is_null().all():
        frame = frame.drop("reference_value")
    spare = ["clusters", "n_missing", "n", "reference_value"]
    return table(frame, len(keys) + 1, keys, spare, {"reference_value": "reference"}, "requirement")


@_layout(verbs.gains.gains)
def _gains(result: Result, arguments: Arguments) -> Display:
    frame, keys = result.frame, result.keys
    spare = ["n" if arguments.get("top") else "flagged", "high", "positives"]
    parts = _parts(frame.head(MOST_ROWS), keys)
    drawn = (title + table(rows[:, len(keys) :], 1, spare=spare) for title, rows in parts)
    return stacked(drawn) + text.more(frame)


@_layout(verbs.bands.bands)
def _bands(result: Result, arguments: Arguments) -> Display:
    frame, keys = result.frame, result.keys
    drawn = []
    for title, rows in _parts(frame.head(MOST_ROWS), keys):
        spare, titles = ["high", "positives", "mean_score"], {"reference_share": "reference"}
        drawn.append(
            title + table(rows[:, len(keys) :].with_columns(PSI), 1, spare=spare, titles=titles)
        )
        if "psi" in rows.columns[len(keys) :] and not rows["psi"].has_nulls():
            drawn[-1] += f"PSI {rows['psi'].sum():.4f}\n"
    return stacked(drawn) + text.more(frame)


@_layout(verbs.drift.drift)
def _drift(result: Result, arguments: Arguments) -> Display:
    frame, keys = result.frame, result.keys
    return table(frame.with_columns(PSI), len(keys), keys)


def _segments(rows: pl.DataFrame) -> pl.Series:
    names = (segment(row) if row["across"] else "all cases" for row in rows.iter_rows(named=True))
    return pl.Series("segment", names)


@_layout(verbs.contrast.contrast)
def _contrast(result: Result, arguments: Arguments) -> Display:
    """Shows a table for each metric and reference, with the clearest shortfall first."""
    frame, keys = result.frame, result.keys
    figures = "^(n|value|(difference|ratio)(_low|_high)?|p_adjusted)$"
    drawn = []
    for title, group in _parts(frame.head(MOST_ROWS), keys):
        for _, rows in _parts(group.drop_nulls("reference_value"), ["metric", "reference_value"]):
            metric, value, across = rows.select("metric", "reference_value", "across").row(0)
            against = reference(arguments.get("reference"), across)
            heading = f"{key(metric)}, against {text.numbers([value])[0]} for {key(against)}\n"
            shown = rows[:, len(keys) :].select(_segments(rows), figures)
            drawn.append(title + heading + table(shown, 1, spare=["ratio_low", "ratio_high", "n"]))
    if not drawn:
        return table(frame, len(keys) + 3, keys)
    return stacked(drawn) + text.more(frame)


@_layout(verbs.explain.explain, needs_details=True)
def _explain(result: Result, arguments: Arguments) -> Display:
    """Says what changed in words, and then lists the parts of the change and the segments."""
    frame, keys = result.frame, result.keys

    def moved(rows: pl.DataFrame, name: str, words: Callable[[list[Any]], list[str]]) -> pl.Series:
        ends = (words(rows[column].to_list()) for column in (f"reference_{name}", name))
        return pl.Series(name, [f"{then} to {now}" for then, now in zip(*ends, strict=True)])

    drawn = []
    for title, rows in _parts(frame, keys):
        summary = _paragraph(
            *explanation(rows.to_dicts(), arguments.get("metric", "roc_auc"), arguments.get("ci"))
        )
        parts = rows.select("across", "mix", "within").unique("across", maintain_order=True)
        shown = rows.select(
            _segments(rows),
            moved(rows, "share", lambda shares: [f"{x or 0:.0%}".rjust(3) for x in shares]),
            moved(rows, "value", lambda values: text.numbers(values, 3)),
            "^(difference(_low|_high)?|p_adjusted)$",
        )
        segments = table(shown, 1, spare=["share"])
        drawn.append(stacked([title + summary, table(parts, 1), segments]))
    return stacked(drawn)


@_layout(verbs.estimate.estimate)
def _estimate(result: Result, arguments: Arguments) -> Display:
    return _sideways(result, arguments)


@_layout(verbs.mistakes.mistakes)
def _mistakes(result: Result, arguments: Arguments) -> Display:
    """Shows what was kept as it is, but cuts a long text short. A file has the whole of it."""
    frame, keys = result.frame, result.keys
    kept = result.names("row")
    short = (
        pl.Series(
            name, [text.shortened(key(value), LONGEST_CELL) for value in frame[name].to_list()]
        )
        for name in kept
    )
    return table(frame.with_columns(short), len(keys) + 1, [*keys, *kept])


@_layout(verbs.rules.rules)
def _rules(result: Result, arguments: Arguments) -> Display:
    """Spells each rule out, and says below the table which are sufficient or necessary."""
    frame, keys = result.frame, result.keys
    goal = str(arguments.get("maximize", "balanced_accuracy")).strip()
    drawn = []
    for title, group in _parts(frame.head(MOST_ROWS), keys):
        rows = group[:, len(keys) :]
        names = pl.Series("rule", map(rule, rows.iter_rows(named=True)))
        shown = rows.select(names, pl.exclude("across", "segment", "sufficient", "necessary"))
        spare = [name for name in ("tn", "mcc", "fn", "lift", "fp", "tp") if name != goal]
        drawn.append(title + table(shown, 1, spare=spare, titles=SHORT_TITLES))
        for name, meaning in (("sufficient", "no false alarm"), ("necessary", "no miss")):
            if found := names.filter(rows[name]).to_list():
                drawn[-1] += _paragraph(f"{name.capitalize()}, with {meaning}: {_some(found)}.")
    return stacked(drawn) + text.more(frame)


@_layout(verbs.recalibrate.recalibrate, needs_details=True)
def _recalibrate(result: Result, arguments: Arguments) -> Display:
    """Shows the fit, and then the mended score as SQL, on one line so that it can be copied."""
    fit = Recalibration(result, arguments.get("score"))
    dialect = arguments.get("dialect") or "duckdb"
    shown = table(
        fit.table.with_columns(pl.col("^(low|high)$").cast(pl.String)), 0, ["low", "high"]
    )
    return shown + f"\nThe mended score, in the SQL of {dialect}:\n{printable(fit.sql(dialect))}\n"
