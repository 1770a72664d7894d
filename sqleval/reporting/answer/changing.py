"""Says how the models changed over the periods, which periods lack labels, and what drifted."""

from collections.abc import Iterator

import polars as pl

from sqleval import arguments
from sqleval.errors import and_joined
from sqleval.plot import names
from sqleval.plot.names import within
from sqleval.plot.segments import in_order
from sqleval.reporting.answer.how_good import cut
from sqleval.reporting.findings import Change, Findings, Model, Row
from sqleval.reporting.wording import (
    WIDE,
    Claim,
    apart,
    causes,
    change,
    figure,
    interval,
    percent,
    some,
    width,
)

SHIFTED = 0.1  # A column has shifted if its population stability index is this far beyond noise.


def sentences(findings: Findings) -> Iterator[str]:
    """Says how the best model changed, and tells of any other's fall, as that one may be in use."""
    best = findings.best
    others = [model for model in findings.models if model is not best and model.falls]
    if others and (not best.falls or (others[0].has_fallen and not best.has_fallen)):
        leading = others.pop(0)
        yield from _with_causes(findings, leading, leading.falls[:2])
    yield from of_model(findings, best)
    for model in others:
        yield _moved(findings, model, model.falls[0])


def of_model(findings: Findings, model: Model) -> Iterator[str]:
    timeline = findings.groups.get("timeline")
    if timeline is None:
        return
    if not timeline.has_order:
        yield (
            f"This was not tested, as the values of {timeline.title} have no order in time. "
            "Use dates, numbers or text such as 2026-W09."
        )
        return
    if findings.has_tags:
        yield from _in_tags(findings, model)
    else:
        rises = [model.change] if model.change and not model.change.is_fall else []
        yield from _with_causes(findings, model, [*model.falls, *rises])
        yield from _moved_rates(findings, model)
        yield from () if model.change else _unchanged(findings, model)
    yield from _passed_over(findings, model)
    yield from _drifted(findings, model)


def _in_tags(findings: Findings, model: Model) -> Iterator[str]:
    """Tells of the clearest fall in a tag, and names the other tags that fell."""
    if not (model.falls or model.is_searched):
        yield from _unchanged(findings, model)
        return
    tags = [row["class"] for row in model.rows("tags")]
    fallen = list(dict.fromkeys(each.segment[1] for each in model.falls if each.segment))
    if model.falls:
        yield from _with_causes(findings, model, model.falls[:1])
    else:
        finding = f"No fall was found in the {within(findings.main)} of {model.name} for any tag"
        yield Claim(finding, "the differences between the periods could be chance")
    if fallen[1:]:
        yield f"It also fell or dipped in {some([*map(str, fallen[1:])])}."
    if unseen := [str(tag) for tag in tags if tag not in [*model.searched_tags, *fallen]]:
        yield f"There are too few cases of {some(unseen)} to tell."


def _with_causes(findings: Findings, model: Model, changes: list[Change]) -> Iterator[str]:
    for each in changes:
        yield _moved(findings, model, each)
        if each.before_step is not None and not each.is_gradual:
            then, now = apart(each.metric, each.before_step, each.now)
            period = findings.groups["timeline"].period(each.during[0])
            yield f"The latest step was in {period}, from {then} to {now}."
        if each is model.change and (rows := model.rows("explain")):
            yield from causes(rows, findings.main, findings.request.confidence)
        for hit in (hit for hit in model.hardest_hit if hit.during == each.during):
            then, now = apart(hit.metric, hit.then, hit.now)
            if hit.metric == "recall":
                yield f"It fell most {_place(hit)}, whose recall went from {then} to {now}."
            else:
                yield f"The clearest fall within a segment is {_place(hit)}, from {then} to {now}."


def _moved_rates(findings: Findings, model: Model) -> Iterator[str]:
    """Says if the latest period has an unusual share of positives, or of flags."""
    timeline = findings.groups["timeline"]
    of_cases = "of the cases by weight" if findings.request.is_weighted else "of the cases"
    for row in model.moved_rates:
        period, way = timeline.period(row["period"]), row["value"] > row["usual"]
        usual = f"{percent(row['usual'])} {timeline.span(row['early'])}"
        shares = f"{percent(row['value'])} {of_cases}, against {usual}"
        if row["metric"] == "prevalence" and not row["value"]:
            figures = f"it has {row['n']:,} cases, and positives were {usual}. Check its labels"
            yield Claim(f"No case is positive in {period}", figures)
        elif row["metric"] == "prevalence":
            finding = f"Positives are {'more' if way else 'less'} common in {period}"
            yield Claim(finding, f"they are {shares}")
        elif way or not model.second_fall:
            finding = f"{model.name} flags {'more' if way else 'less'} often in {period}"
            yield Claim(finding, f"it flags {shares}")


def _place(found: Change) -> str:
    assert found.segment
    key, value = found.segment
    return f"in {arguments.title(key)} {names.labels([[value]])[0]}"


def _moved(findings: Findings, model: Model, found: Change) -> str:
    """Says when a change began, how large it is, and what became of it."""
    main, timeline = found.metric, findings.groups["timeline"]
    subject = f"The {within(main)} of {model.name}"
    if main == "recall":
        subject = f"At {cut(findings)}, the {within(main)} of {model.name}"
    if found.segment:
        subject += f" {_place(found)}"
    then, now = apart(main, found.then, found.now)
    size = f"by {change(main, found.now - found.then)[1:]}, which is beyond chance"
    before = f"it was {then} {timeline.span(found.before)}"
    during = timeline.span(found.during)
    if found.since is not None:
        moved, back = ("dipped", "recovered") if found.is_fall else ("peaked", "come back")
        return Claim(
            f"{subject} {moved} {during} {size}, and has {back}",
            f"{before}, {now} then, and {figure(main, found.since)} since",
        )
    moved, noun = ("fell", "fall") if found.is_fall else ("rose", "rise")
    when = f"in {timeline.period(found.onset)}"
    if found.is_gradual:
        when = "gradually"
    elif found.onset != found.during[0]:
        when = f"from {timeline.period(found.onset)} on"
    outcome = "but it is too soon to tell whether that lasts"
    if found.has_eased:
        outcome = "and has come back only in part"
    elif found.has_lasted:
        outcome = f"and the {noun} has lasted"
    elif found.onset != found.during[0]:
        outcome = "and has not come back"
    return Claim(f"{subject} {moved} {when} {size}, {outcome}", f"{before}, and {now} {during}")


def _unchanged(findings: Findings, model: Model) -> Iterator[str]:
    main, timeline = findings.main, findings.groups["timeline"]
    if not model.is_searched:
        yield f"By {timeline.title}, there are too few cases to tell whether {model.name} changed."
        return
    rows = [row for row in model.rows("periods") if not row["is_uneven"]]
    last = timeline.period(rows[-1]["_key0"])
    whole = " in all the cases" if model.segment_fall else ""
    whole += f" up to {last}" if model.rows("periods")[-1]["is_uneven"] else ""
    yield Claim(
        f"No change was found in the {within(main)} of {model.name}{whole}",
        f"the differences between its {len(rows):,} periods could be chance",
    )
    has_no_positives = any(not x["value"] for x in model.moved_rates if x["metric"] == "prevalence")
    if width(rows[-1], main) > WIDE and not has_no_positives:
        yield f"There are too few cases in {last} to judge it alone."


def _passed_over(findings: Findings, model: Model) -> Iterator[str]:
    """Names the periods that were not searched, and gives the estimate of the latest."""
    timeline, estimates = findings.groups["timeline"], model.rows("estimate")
    unlabeled = [row["_key0"] for row in estimates if not row["labeled"]]
    rows = [row for row in model.rows("periods") if row["is_uneven"]]
    if rows := [row for row in reversed(rows) if row["_key0"] not in unlabeled]:
        named = [timeline.period(row["_key0"]) for row in rows]
        role = findings.request.role
        yield (
            f"The search leaves out {some(named)}: {percent(rows[0]['missing'])} of the cases "
            f"in {named[0]} lack a label or a {role}, where {percent(rows[0]['usual'])} is usual."
        )
        main = findings.main
        if row := next((row for row in rows if row[main] is not None), None):
            yield (
                f"On the other cases of {timeline.period(row['_key0'])}, which may not be a fair "
                f"sample, its {_with_interval(findings, main, row)}, against "
                f"{figure(main, model.values[main])} in all the periods."
            )
    for row in estimates:
        period = timeline.period(row["_key0"])
        if not row["labeled"]:
            yield f"There are no labels yet in {period}."
        metrics = [name for name in timeline.metrics if row.get(name) is not None]
        if said := [_with_interval(findings, name, row) for name in metrics]:
            yield (
                f"If a {findings.request.role} means in {period} what it meant before, "
                f"its estimated {and_joined(said)}. Only labels can show whether it does."
            )


def _with_interval(findings: Findings, name: str, row: Row) -> str:
    ends = interval(name, row) if findings.request.settings.ci else ""
    return f"{within(name)} is {figure(name, row[name])}" + (ends and f" ({ends})")


def _drifted(findings: Findings, model: Model) -> Iterator[str]:
    """Names the columns that have shifted, other than the other models' scores."""
    if findings.drift is None:
        return
    rows, others = latest_drift(findings), [x.name for x in findings.models if x is not model]
    if not rows and model.is_searched:
        yield "The periods have too few cases to measure drift."
    shifted = [
        _shift(findings, row, model)
        for row in rows
        if row["psi"] > SHIFTED + 5 * row["psi_noise"] and row["column"] not in others
    ]
    if shifted:
        timeline = findings.groups["timeline"]
        yield (
            f"In {timeline.period(rows[0]['_period'])}, the cases have shifted in "
            f"{and_joined(shifted)}, against those {timeline.span(findings.drift_reference)}."
        )


def _shift(findings: Findings, row: Row, model: Model) -> str:
    name = row["column"]
    name = f"the {findings.request.role}s of {name}" if name == model.name else name
    if row["missing_rate"] > 0.5:
        return f"{name} ({percent(row['missing_rate'])} missing)"
    return f"{name} (PSI {row['psi']:.2f})"


def latest_drift(findings: Findings) -> list[Row]:
    """Returns each column's drift in the last period that can show any, the most shifted first."""
    assert findings.drift is not None
    table = findings.drift.with_columns(_period=pl.nth(0))
    latest = in_order(table["_period"]).tail(1)
    if latest.is_empty() or latest[0] in findings.drift_reference:
        return []
    return table.filter(pl.col("_period") == latest).sort("psi", descending=True).to_dicts()
