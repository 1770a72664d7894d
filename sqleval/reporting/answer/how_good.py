"""Says how a model does against chance, in use, and as a source of probabilities."""

import math
from collections.abc import Iterator

import polars as pl

from sqleval.catalog import COUNTS
from sqleval.plot import names
from sqleval.plot.names import within
from sqleval.reporting import stops
from sqleval.reporting.findings import FACTOR_OFF, FEW, Findings, Model, Row
from sqleval.reporting.wording import (
    WIDE,
    Claim,
    count,
    figure,
    interval,
    is_whole,
    percent,
    whole,
    width,
)

POINTS_OFF = 0.05  # Probabilities are also called wrong if they miss their intervals by this much.
FEW_MISSING = 0.05  # Up to this share of the cases is left out with no word in the opening.


def sentences(findings: Findings) -> Iterator[str]:
    model = findings.best
    if model.no_skill:
        yield from _of_best(findings, model)
    else:
        yield "There is no case to evaluate."
    for other in findings.having(findings.main):
        if other is not model and is_reversed(findings, other):
            yield skill(findings, other)
        elif other is not model:
            yield from miscalibrated(other)
    yield from left_out(findings)


def left_out(findings: Findings) -> Iterator[str]:
    """Says how many cases the figures leave out, unless they are few."""
    n, missing = findings.best.values["n"], findings.best.values["n_missing"]
    if n and missing > FEW_MISSING * (n + missing):
        lacking = "a label, or some model's" if findings.request.peers else "a label or a"
        yield (
            f"These figures leave out {missing:,} of {n + missing:,} cases, which lack "
            f"{lacking} {findings.request.role}."
        )
    if findings.audit and findings.immature:
        yield (
            f"{findings.immature:,} of the {findings.audit['n']:,} predictions are immature, or "
            "too recent for their outcomes to be in, and these figures leave them out."
        )


def _of_best(findings: Findings, model: Model) -> Iterator[str]:
    if model.has(findings.main):
        yield skill(findings, model)
    else:
        kind = "positive" if model.values["prevalence"] else "negative"
        yield f"Every case is {kind}, so there are too few cases to tell how good {model.name} is."
    if findings.is_multiclass:
        if model.small_classes:
            yield f"In that average, a class of under {FEW} cases counts as much as any other."
        yield (
            f"It gets {percent(model.values['accuracy'])} of all cases right, where always "
            f"predicting the largest class gets {percent(model.no_skill['accuracy'])}."
        )
    else:
        yield from in_use(findings, model, "it")
        yield from _cheapest(findings, model)
    yield from miscalibrated(model)


def _skill_metric(findings: Findings) -> str:
    """Returns the metric to set against chance. That of accuracy depends on the classes' sizes."""
    return "balanced_accuracy" if findings.main == "accuracy" else findings.main


def is_above_chance(findings: Findings, model: Model) -> bool:
    name = _skill_metric(findings)
    low = model.values[f"{name}_low"]
    return low is not None and low > model.no_skill[name]


def is_reversed(findings: Findings, model: Model) -> bool:
    name = _skill_metric(findings)
    high = model.values[f"{name}_high"]
    return high is not None and high < model.no_skill[name]


def is_small(model: Model) -> bool:
    n = model.values["n"]
    positives = model.values.get("positives", n // 2)
    return min(positives, n - positives) < FEW


def skill(findings: Findings, model: Model) -> str:
    """Returns a sentence that sets a model against chance."""
    name, values = _skill_metric(findings), model.values
    ends = interval(name, values) if findings.request.settings.ci else ""
    figures = f"its {within(name)} is {figure(name, values[name])}"
    if ends:
        figures += f" ({ends})"
    figures += f", where chance is {figure(name, model.no_skill[name])}"
    is_rough = width(values, name) > WIDE
    if is_reversed(findings, model):
        if name != "roc_auc":
            return Claim(f"{model.name} does worse than chance", f"{figures}. Check its classes")
        finding = f"{model.name} ranks worse than chance"
        return Claim(finding, f"{figures}. Its scores may run the wrong way")
    if not is_above_chance(findings, model):
        if is_small(model) or is_rough:
            return Claim(f"There are too few cases to tell how good {model.name} is", figures)
        return Claim(f"{model.name} is not clearly better than chance", figures)
    share = percent(values[name])
    if name == "roc_auc":
        does = f"ranks a positive ahead of a negative {share} of the time"
    elif findings.has_tags:
        does = f"is right on {share} of a tag's positives and negatives, counted equally"
    else:
        does = f"finds {share} of each class, on average"
    does += ", on average over the tags" if findings.has_tags else ""
    rough = ". With so few cases, that is rough" if is_rough else ""
    return Claim(f"{model.name} {does}", figures + rough)


def in_use(findings: Findings, model: Model, subject: str) -> Iterator[str]:
    """Says what a model's flags amount to or, with no threshold, what its first tenth finds."""
    values = model.values
    if model.has("tp"):
        said = "flags no case" + (", so it misses every positive" if values["fn"] else "")
        if values["tp"] + values["fp"]:
            finds = ""
            if model.has("recall"):
                finds = f"it finds {share_found(findings, model, values['recall'])}, and "
            right = f"{percent(values['precision'])} of its flags are right"
            said = f"flags {flagged(findings, values)}: {finds}{right}"
        if findings.request.has_predictions:
            yield f"{'It' if subject == 'it' else subject} {said}."
        else:
            yield f"At {cut(findings)}, {subject} {said}."
    elif model.has("roc_auc"):
        tenth = model.results["gains"].filter(band=10).row(0, named=True)
        end = "lowest" if findings.request.lower else "highest"
        yield (
            f"In the 10% of cases with the {end} scores, {subject} finds "
            f"{share_found(findings, model, tenth['recall'])}."
        )


def flagged(findings: Findings, counts: Row) -> str:
    """Says how many cases a confusion matrix flags. A sum of weights is no count of cases."""
    flags, total = counts["tp"] + counts["fp"], math.fsum(counts[name] for name in COUNTS)
    if findings.request.is_weighted:
        return f"{percent(flags / total)} of the cases by weight"
    return f"{whole(flags)} of {whole(total)} cases"


def share_found(findings: Findings, model: Model, recall: float) -> str:
    """Words a recall, with the reason if that is no whole number of the positives."""
    said = f"{percent(recall)} of the positives"
    if findings.request.is_weighted:
        return f"{said} by weight"
    is_shared = not is_whole(recall * model.values["positives"])
    return f"{said} (cases at the cut count in part)" if is_shared else said


def cut(findings: Findings) -> str:
    """Names the budget or threshold in use, in words that follow "at"."""
    settings = findings.request.settings
    if settings.top:
        return names.budget(settings.top, settings.per, findings.request.lower)
    if findings.request.thresholds is not None:
        return "each tag's own threshold"
    if settings.threshold is None:
        return "the default threshold of 0.5"
    return f"a threshold of {stops.text(settings.cut)}"


def _cheapest(findings: Findings, model: Model) -> Iterator[str]:
    """Says what the model's mistakes cost, and the lowest cost that a threshold gives."""
    for best in model.rows("best_threshold"):
        if best["cost"] is None:
            continue
        for row in model.rows("cost"):
            yield f"Its mistakes there cost {count(row['cost'])}."
        how = "by flagging no case"
        if best["tp"] + best["fp"]:
            threshold = stops.text(stops.like(model, best["threshold"]))
            how = f"at a threshold of {threshold}, which flags {flagged(findings, best)}"
        among = "With no budget, the" if findings.request.settings.top else "The"
        yield f"{among} lowest cost on these cases is {count(best['cost'])}, {how}."


def miscalibrated(model: Model) -> Iterator[str]:
    """Says if a model's probabilities are far from how often the outcomes come true."""
    subject = f"The probabilities of {model.name}"
    for row in model.rows("top_label_ece"):
        # Chance alone gives ten bins an error of about 1 over the root of the sample size.
        error, size = row["top_label_ece"], row.get("clusters") or row["n"]
        if error > POINTS_OFF + 3 / math.sqrt(size):
            yield (
                f"{subject} cannot be taken as they stand: that of the class it predicts is "
                f"{error * 100:.0f} points from how often it is right, on average."
            )
    bins = model.results.get("calibration")
    if bins is None or not (model.has("roc_auc") and model.has("prevalence_low")):
        return
    rate, low, high = (model.values[f"prevalence{end}"] for end in ("", "_low", "_high"))
    score = pl.col("mean_score")
    nearest = score.clip("rate_low", "rate_high")
    bins = bins.with_columns(off=(score - nearest).abs() * pl.col("n") / pl.sum("n"))
    mean = bins.select((score * pl.col("n")).sum() / pl.sum("n")).item()
    if mean and not low / FACTOR_OFF <= mean <= high * FACTOR_OFF:
        times = max(mean / rate, rate / mean)
        yield (
            f"{subject} are {times:,.{0 if times > 9.95 else 1}f} times too "
            f"{'high' if mean > rate else 'low'}: they average {percent(mean)}, and "
            f"{percent(rate)} of the cases are positive."
        )
    elif bins["off"].sum() > POINTS_OFF:
        row = bins.row(bins["off"].arg_max() or 0, named=True)
        yield (
            f"{subject} cannot be taken as they stand: of the cases that it puts at about "
            f"{percent(row['mean_score'])}, {percent(row['rate'])} are positive."
        )
