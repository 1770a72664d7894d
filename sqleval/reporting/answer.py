"""Writes the sentences that a report opens with."""

import textwrap
from collections.abc import Iterator

import polars as pl

from sqleval import catalog
from sqleval.errors import and_joined
from sqleval.escaping import printable
from sqleval.plot import names, segments
from sqleval.plot.names import title, within
from sqleval.reporting import stops
from sqleval.reporting.findings import Findings, Groups, Model, Row
from sqleval.reporting.wording import (
    WIDE,
    at_threshold,
    count,
    explanation,
    figure,
    interval,
    is_clear,
    is_moved,
    percent,
    verdict,
)

FEW = 10  # A model with fewer cases than this in its smaller class is hard to judge.
SHIFTED = 0.1  # A column has shifted if its population stability index is this far beyond noise.
# Once chance alone gives an index this high, the index says nothing. That happens where a reference
# is so small that each of its cases has a band of its own.
TOO_NOISY = 1.0
MANY_GROUPS = 10
EARLY_LABELS = "Labels that arrive early are seldom a fair sample: see join_labels."


def answer(findings: Findings) -> list[tuple[str, str, list[str]]]:
    """Returns each question that the report can answer, with its section and its sentences."""
    best = findings.best
    if best.rows("contrast"):
        weak = "weak"
    else:
        weak = next((name for name in findings.groups if name != "timeline"), "metrics")
    parts = [
        ("Which is better?", "comparison" if findings.compared else "metrics", which(findings)),
        ("How good is it?", "metrics", how_good(findings, best)),
        ("Where is it weakest?", weak, weakest(findings, best)),
        ("Is it changing?", "timeline", changing(findings, best)),
    ]
    answers = [(question, section, list(sentences)) for question, section, sentences in parts]
    return [(question, section, sentences) for question, section, sentences in answers if sentences]


def as_text(findings: Findings) -> str:
    """Returns each question on a line, with its answer below it."""
    return "\n\n".join(
        question + "\n" + textwrap.fill(printable(" ".join(sentences)), 80, break_on_hyphens=False)
        for question, _, sentences in answer(findings)
    )


def which(findings: Findings) -> Iterator[str]:
    """Says whether the best model beats each of the others beyond chance."""
    best, main, confidence = findings.best, findings.main, findings.request.confidence
    others = [model for model in findings.having(main) if model is not best]
    if not others:
        return
    others.sort(key=lambda model: -model.values[main])
    tests = {
        row["baseline" if row["model"] == best.name else "model"]: row for row in findings.rivals
    }

    def is_beaten(model: Model) -> bool:
        if test := tests.get(model.name):
            return is_clear(test, confidence)
        low, high = best.values[f"{main}_low"], model.values[f"{main}_high"]
        return low is not None and high is not None and low > high

    def gap(models: list[Model]) -> str:
        theirs = [figure(main, model.values[main]) for model in models]
        against = and_joined(theirs) if len(theirs) < 4 else f"at most {theirs[0]}"
        return f"its {within(main)} is {figure(main, best.values[main])} against {against}"

    if beaten := list(filter(is_beaten, others)):
        yield f"{best.name} is better than {_named(beaten, others)}, beyond chance: {gap(beaten)}."
    if close := [model for model in others if model not in beaten]:
        pair = f"better than {_named(close, others)}: {gap(close)}"
        if _is_small(best) or _width(tests.get(close[0].name, {}), "difference", 0) > WIDE:
            yield f"There are too few cases to tell whether {best.name} is {pair}."
        else:
            yield f"{best.name} is not clearly {pair}, which could be chance."
    if not findings.is_paired:
        yield "No case is covered by all the models, so each is judged on its own cases."
    elif not findings.request.has_predictions:
        yield from _at_one_rate(findings)


def _at_one_rate(findings: Findings) -> Iterator[str]:
    """Says what the best model and its closest rival find when they flag equally many cases."""
    best, settings = findings.best.name, findings.request.settings
    rows = [row for row in findings.compared if row["metric"] == "recall"]
    if not rows:
        return
    found = {rows[0]["baseline"]: rows[0]["baseline_value"]}
    found |= {row["model"]: row["model_value"] for row in rows}
    rival = max((name for name in found if name != best), key=found.__getitem__)
    budget = names.budget(settings.top or findings.rate or 1.0, settings.per)
    yield (
        f"When each flags {budget}, {best} finds {percent(found[best])} of the positives, and "
        f"{rival} {percent(found[rival])}."
    )


def how_good(findings: Findings, model: Model) -> Iterator[str]:
    """Says how a model does against chance and in use, and names any that is worse than chance."""
    values, main = model.values, findings.main
    if not model.no_skill:
        yield "There is no case to evaluate."
        return
    if not model.has(main):
        kind = "positive" if values["prevalence"] else "negative"
        yield f"Every case is {kind}, so there are too few cases to tell how good {model.name} is."
    else:
        yield _skill(findings, model)
    if findings.is_multiclass:
        yield (
            f"It gets {percent(values['accuracy'])} of all cases right, where always predicting "
            f"the largest class gets {percent(model.no_skill['accuracy'])}."
        )
    else:
        yield from in_use(findings, model, "it")
        yield from _cheapest(model)
    for other in findings.having(main):
        if other is not model and _is_reversed(findings, other):
            yield _skill(findings, other)


def _skill(findings: Findings, model: Model) -> str:
    """Returns a sentence that sets a model's main metric against chance."""
    main, values = findings.main, model.values
    value, chance, low = values[main], model.no_skill[main], values[f"{main}_low"]
    ends = interval(main, values) if findings.request.settings.ci else ""
    figures = f"its {within(main)} is {figure(main, value)}"
    if ends:
        figures += f" ({ends})"
    figures += f", where chance is {figure(main, chance)}"
    if _is_reversed(findings, model):
        if main != "roc_auc":
            return f"{model.name} does worse than chance: {figures}. Check its classes."
        return f"{model.name} ranks worse than chance: {figures}. Its scores may run the wrong way."
    is_above = low is not None and low > chance
    if not is_above and (_is_small(model) or _width(values, main, 1) > WIDE):
        return f"There are too few cases to tell how good {model.name} is: {figures}."
    if not is_above:
        return f"{model.name} is not clearly better than chance: {figures}."
    if main == "roc_auc":
        does = f"ranks a positive ahead of a negative {percent(value)} of the time"
    else:
        does = f"finds {percent(value)} of each class, on average"
    rough = " With so few cases, that is rough." if _width(values, main, 1) > WIDE else ""
    return f"{model.name} {does}: {figures}.{rough}"


def in_use(findings: Findings, model: Model, subject: str) -> Iterator[str]:
    """Says what a model's flags amount to or, with no threshold, what its first tenth finds."""
    if model.has("tp"):
        said = f"{subject} {at_threshold(model.values)}"
        if findings.request.has_predictions:
            yield "It" + said[2:] if subject == "it" else said
        else:
            yield f"At {cut(findings)}, {said}"
    elif model.has("roc_auc"):
        tenth = model.results["gains"].filter(band=10).row(0, named=True)
        end = "lowest" if findings.request.lower else "highest"
        yield (
            f"In the 10% of cases with the {end} scores, {subject} finds "
            f"{percent(tenth['recall'])} of the positives."
        )


def cut(findings: Findings) -> str:
    """Names the budget or threshold in use, in words that follow "at"."""
    settings = findings.request.settings
    if settings.top:
        return names.budget(settings.top, settings.per)
    if settings.threshold is None:
        return "the default threshold of 0.5"
    return f"a threshold of {stops.text(settings.cut)}"


def _cheapest(model: Model) -> Iterator[str]:
    """Says what the model's mistakes cost, and the lowest cost that a threshold gives."""
    for best in model.rows("best_threshold"):
        if best["cost"] is None:
            continue
        now = "".join(
            f"Its mistakes there cost {count(row['cost'])}. " for row in model.rows("cost")
        )
        how = "by flagging no case"
        if best["tp"] + best["fp"]:
            how = f"at a threshold of about {best['threshold']:.4g}"
        yield f"{now}The lowest cost on these cases is {count(best['cost'])}, {how}."


def weakest(findings: Findings, model: Model) -> Iterator[str]:
    """Says in which classes, segments and groups a model does worst."""
    if "classes" in model.results:
        yield from _weakest_class(model)
    if "contrast" in model.results:
        yield from weak_segments(findings, model)
    for groups in findings.groups.values():
        if not groups.is_timeline and groups.metrics and model.has(groups.metrics[0]):
            yield from _weakest_group(groups, model)


def weak_segments(findings: Findings, model: Model) -> Iterator[str]:
    """Names the segments that do worse than the whole beyond chance."""
    rows, confidence = model.rows("contrast"), findings.request.confidence
    if all(row["p_adjusted"] is None for row in rows):
        yield "The segments have too few cases to tell."
        return
    worse = [row for row in rows if verdict(row, confidence) == "Worse"]
    if not worse:
        yield "No segment does worse than the whole beyond chance."
        return
    # A gap in ranking holds at any threshold, so it comes first.
    row = min(worse, key=lambda row: row["metric"] != findings.main)
    name = row["metric"]
    yield (
        f"It is weakest in {names.segment(row, ' ')}, beyond chance: {within(name)} is "
        f"{figure(name, row['value'])} there, against {figure(name, row['reference_value'])} "
        "in all cases."
    )
    rest: dict[str, str] = {}
    for other in worse:
        if names.segment(other) != names.segment(row):
            rest.setdefault(names.segment(other, " "), within(other["metric"]))
    named = [f"{segment} ({metric})" for segment, metric in rest.items()]
    if len(named) > 3:
        named = [*named[:3], f"{len(named) - 3:,} more"]
    if named:
        yield f"It also falls short in {and_joined(named)}."


def _weakest_group(groups: Groups, model: Model) -> Iterator[str]:
    name = groups.metrics[0]
    model_rows = groups.frame.filter(model=model.name).drop_nulls(name)
    if (
        model_rows.height < 2
        or min(_width(row, name, 1) for row in model_rows.iter_rows(named=True)) > 2 * WIDE
    ):
        yield f"By {groups.title}, there are too few cases to tell."
        return
    is_lower = catalog.find(name).better == "lower"
    # Groups are judged by the favourable end of their intervals, so that a small one does not come
    # first by luck.
    sign, end = (-1, "low") if is_lower else (1, "high")
    short = model_rows.filter(sign * pl.col(f"{name}_{end}") < sign * model.values[name])
    if short.height:
        rows = short.sort(sign * pl.col(f"{name}_{end}"))
    else:
        rows = model_rows.sort(sign * pl.col(name))
    row = rows.row(0, named=True)
    (group,) = names.labels([list(row.values())[: len(groups.keys)]])
    figures = (
        f"{within(name)} is {figure(name, row[name])} there, against "
        f"{figure(name, model.values[name])} in all cases"
    )
    if not short.height:
        yield f"By {groups.title}, it does worst in {group}, which could be chance: {figures}."
        return
    luck = ""
    if model_rows.height > MANY_GROUPS:
        luck = f" Among {model_rows.height:,} groups, a few look weak by luck."
    yield f"By {groups.title}, it is weakest in {group}: {figures}.{luck}"


def _weakest_class(model: Model) -> Iterator[str]:
    row = each_class(model)[0]
    if row["f1"] == 1:
        yield "It gets every case right."
    else:
        right = "never predicts it"
        if row["precision"] is not None:
            right = f"{percent(row['precision'])} of its predictions of it are right"
        yield (
            f"Its weakest class is {row['class']}: it finds {percent(row['recall'])} of those "
            f"{count(row['support'])} cases, and {right}."
        )
    for cell in confusions(model)[:1]:
        yield (
            f"Its commonest mistake is to take {cell['actual']} for {cell['predicted']}, in "
            f"{percent(cell['share'])} of the cases of {cell['actual']}."
        )


def each_class(model: Model) -> list[Row]:
    """Returns the metrics of each class, the weakest first."""
    rows = model.results["classes"].drop_nulls("class")
    return rows.sort(pl.col("support") == 0, "f1", nulls_last=True, maintain_order=True).to_dicts()


def confusions(model: Model) -> list[Row]:
    """Returns the ten commonest mistakes, each with its `share` of the actual class."""
    cells = model.results["confusion"].with_columns(share=pl.col("n") / pl.sum("n").over("actual"))
    wrong = cells.filter(pl.col("actual") != pl.col("predicted"), pl.col("n") > 0)
    return wrong.sort("n", descending=True, maintain_order=True).head(10).to_dicts()


def changing(findings: Findings, model: Model) -> Iterator[str]:
    """Says how a model changed in the last period and over the whole time, and what drifted."""
    timeline = findings.groups.get("timeline")
    if timeline is None:
        return
    if not timeline.has_order:
        yield (
            f"This was not tested, as the values of {timeline.title} have no order in time. "
            "Use dates, numbers or text such as 2026-W09."
        )
        return
    main = findings.main
    if rows := model.rows("explain"):
        yield from explanation(rows, main, findings.request.confidence)
    elif finding := model.uneven_labels.get("explain"):
        yield f"The last change cannot be judged, as {finding}. {EARLY_LABELS}"
    elif findings.is_multiclass and main in timeline.metrics:
        yield from _last_two(timeline, model, main)
    else:
        yield f"By {timeline.title}, there are too few cases to tell."
    yield from _long_run(findings, model)
    yield from _drifted(findings, model)


def _long_run(findings: Findings, model: Model) -> Iterator[str]:
    """Says how the last periods differ from the first, unless the last change has shown that."""
    if "long_run" in model.uneven_labels:
        yield (
            "The first periods and the last differ too much in their missing labels to be compared."
        )
    main = findings.main
    told = [_direction(row) for row in model.rows("explain")[:1] if is_moved(row)]
    for row in filter(is_moved, model.rows("long_run")):
        if _direction(row) in told:
            continue
        then, now = row["overall_reference_value"], row["overall_value"]
        if row["periods"] == 1:
            first, last = "first period", "last"
        else:
            first, last = f"first {row['periods']:,} periods", f"last {row['periods']:,}"
        moved = f"{within(main)} {_direction(row)} beyond chance"
        yield (
            f"Over the whole time, {moved}, from {figure(main, then)} in the {first} "
            f"to {figure(main, now)} in the {last}."
        )


def _drifted(findings: Findings, model: Model) -> Iterator[str]:
    """Names the columns that have shifted, other than the other models' scores."""
    others = [other.name for other in findings.models if other is not model]
    shifted = [
        f"{row['column']} (PSI {row['psi']:.2f})"
        for row in latest_drift(findings)
        if row["is_shifted"] and row["column"] not in others
    ]
    if shifted:
        yield f"Since the first period, the cases have shifted in {and_joined(shifted)}."


def _direction(row: Row) -> str:
    return "fell" if row["overall_value"] < row["overall_reference_value"] else "rose"


def _last_two(timeline: Groups, model: Model, name: str) -> Iterator[str]:
    """Compares the last two periods by whether their intervals overlap."""
    model_rows = timeline.frame.filter(model=model.name).drop_nulls(["_key0", name])
    periods = segments.in_order(model_rows["_key0"]).tail(2)
    if periods.len() < 2:
        yield f"By {timeline.title}, there are too few cases to tell."
        return
    then, now = (model_rows.filter(_key0=period).row(0, named=True) for period in periods)
    low, high = sorted([then, now], key=lambda row: row[name])
    ends = low[f"{name}_high"], high[f"{name}_low"]
    doubt = "is beyond" if None not in ends and ends[0] < ends[1] else "could be"
    yield (
        f"{title(name)} went from {figure(name, then[name])} in {timeline.title} {periods[0]} to "
        f"{figure(name, now[name])} in {timeline.title} {periods[1]}, which {doubt} chance."
    )


def latest_drift(findings: Findings) -> list[Row]:
    """Returns each column's drift in the last period, the most shifted first."""
    if findings.drift is None or findings.drift.is_empty():
        return []
    periods = findings.drift.to_series(0)
    latest = findings.drift.filter(periods.is_in(segments.in_order(periods).tail(1).implode()))
    noise = pl.col("psi_noise")
    is_shifted = ((pl.col("psi") > SHIFTED + 3 * noise) & (noise < TOO_NOISY)).fill_null(False)
    return (
        latest.with_columns(is_shifted=is_shifted)
        .sort("psi", descending=True, nulls_last=True)
        .to_dicts()
    )


def _is_reversed(findings: Findings, model: Model) -> bool:
    """Returns whether the whole interval of the model's main metric lies below chance."""
    high = model.values[f"{findings.main}_high"]
    return high is not None and high < model.no_skill[findings.main]


def _is_small(model: Model) -> bool:
    n = model.values["n"]
    positives = model.values.get("positives", n // 2)
    return min(positives, n - positives) < FEW


def _width(row: Row, name: str, otherwise: float) -> float:
    """Returns the width of a column's interval, or `otherwise` if it has none."""
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    return otherwise if low is None or high is None else high - low


def _named(models: list[Model], others: list[Model]) -> str:
    if len(models) < 4:
        return and_joined([model.name for model in models])
    return f"all {len(models)} others" if models == others else f"{len(models)} of the others"
