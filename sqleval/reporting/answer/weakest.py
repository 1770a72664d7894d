"""Says in which classes, segments and groups a model does worst."""

from collections.abc import Iterator, Sequence

import polars as pl

from sqleval.plot import names
from sqleval.plot.names import within
from sqleval.reporting import segments
from sqleval.reporting.answer.how_good import cut
from sqleval.reporting.findings import FEW, Findings, Groups, Model, Row
from sqleval.reporting.wording import WIDE, Claim, apart, percent, some, verdict, whole, width


def sentences(findings: Findings) -> Iterator[str]:
    model = findings.best
    if "classes" in model.results:
        yield from _weakest_class(findings, model)
    told = []
    if "contrast" in model.results:
        yield from weak_segments(findings, model)
        told = [[key] for key in findings.segment_keys]
    for groups in findings.groups.values():
        if groups.short is not None and groups.keys not in told:
            yield from _weakest_group(groups, model)
            told.append(list(groups.keys))


def weak_segments(findings: Findings, model: Model) -> Iterator[str]:
    """Names the segments that fall short of the whole beyond chance, the furthest first.

    Only the main metric counts, if the model has it. A segment with more positives rightly gets
    higher scores, and so more flags and false alarms.
    """
    rows, confidence = model.rows("contrast"), findings.request.confidence
    name = findings.main if model.has(findings.main) or not rows else rows[0]["metric"]
    tested = [row for row in rows if row["metric"] == name and row["p_adjusted"] is not None]
    if weak := segments.weak(tested, confidence):
        named = [names.segment(row, " ") for row in weak]
        yield from _falls_short("It", named, name, weak[0]["value"], weak[0]["reference_value"])
    elif any(verdict(row, confidence) == "Worse" for row in tested):
        yield Claim(
            "No segment is weaker than the others beyond chance",
            f"all the cases together have a higher {within(name)} than some segments, which "
            "can happen just because the scores tell the segments apart",
        )
    elif all(width(row, "difference") > 2 * WIDE for row in tested):
        yield "The segments have too few cases to tell."
    else:
        yield f"No segment does worse than the whole in {within(name)} beyond chance."
    worse = (row for row in rows if verdict(row, confidence) == "Worse")
    missed = next((row for row in worse if row["metric"] == "recall" != name), None)
    if missed and not any(names.segment(row) == names.segment(missed) for row in weak):
        at = "It" if findings.request.has_predictions else f"At {cut(findings)}, it"
        there, overall = apart("recall", missed["value"], missed["reference_value"])
        yield (
            f"{at} finds {there} of the positives in {names.segment(missed, ' ')}, against "
            f"{overall} in all cases."
        )


def _weakest_group(groups: Groups, model: Model) -> Iterator[str]:
    name, by = groups.metrics[0], f"By {groups.title}"
    rows = groups.short or segments.testable(groups, model).to_dicts()
    named = names.labels(list(row.values())[: len(groups.keys)] for row in rows)
    if groups.short:
        yield from _falls_short(f"{by}, it", named, name, rows[0][name], model.values[name])
    elif len(rows) < 2 or all(width(row, name) > 2 * WIDE for row in rows):
        yield f"{by}, there are too few cases to tell."
    else:
        there, overall = apart(name, rows[0][name], model.values[name])
        yield Claim(
            f"{by}, no group is clearly weak",
            f"the lowest {within(name)} is {there} in {named[0]}, against {overall} in all cases, "
            "which could be chance",
        )


def _falls_short(
    subject: str, named: Sequence[str], metric: str, value: float, overall: float
) -> Iterator[str]:
    """Words the figures of the first of these segments or groups, and names the others."""
    finding = f"{subject} is weakest in {named[0]}, beyond chance"
    yield Claim(finding, _against_all(metric, value, overall))
    if named[1:]:
        yield f"It also falls short in {some(named[1:])}."


def _against_all(metric: str, value: float, overall: float) -> str:
    return "{} is {} there, against {} in all cases".format(
        within(metric), *apart(metric, value, overall)
    )


def _weakest_class(findings: Findings, model: Model) -> Iterator[str]:
    rows, mistakes = each_class(model), confusions(model)
    row = rows[0]
    if not mistakes:
        yield "It gets every case right."
        return
    if row["is_small"]:
        yield f"Each class has under {FEW} cases, which is too few to tell which is weakest."
        return
    if row["f1"] < 1:
        right = "never predicts it"
        if row["precision"] is not None:
            right = f"{percent(row['precision'])} of its predictions of it are right"
        cases = f"those {whole(row['support'])} cases"
        if findings.request.is_weighted:
            cases = "its cases by weight"
        yield Claim(
            f"Its weakest class is {row['class']}",
            f"it finds {percent(row['recall'])} of {cases}, and {right}",
        )
    if not (cell := mistakes[0])["is_small"]:
        yield (
            f"Its worst confusion is to take {cell['actual']} for {cell['predicted']}, in "
            f"{percent(cell['share'])} of the cases of {cell['actual']}."
        )
    if model.small_classes:
        yield f"There are too few cases of {some([*map(str, model.small_classes)])} to judge."


def each_class(model: Model) -> list[Row]:
    """Returns the metrics of each class, the weakest first, and those too small to judge last."""
    rows = model.results["classes"].drop_nulls("class")
    rows = rows.with_columns(is_small=_is_small(model, rows["class"]))
    order = pl.col("support") == 0, "is_small", "f1"
    return rows.sort(order, nulls_last=True, maintain_order=True).to_dicts()


def confusions(model: Model) -> list[Row]:
    """Returns the ten mistakes that take the largest `share` of an actual class.

    Those of a class that is too small to judge come last.
    """
    cells = model.results["confusion"].with_columns(share=pl.col("n") / pl.sum("n").over("actual"))
    cells = cells.with_columns(is_small=_is_small(model, cells["actual"]))
    wrong = cells.filter(pl.col("actual") != pl.col("predicted"), pl.col("n") > 0)
    return wrong.sort("is_small", -pl.col("share"), maintain_order=True).head(10).to_dicts()


def _is_small(model: Model, classes: pl.Series) -> pl.Series:
    return classes.is_in(pl.Series(model.small_classes, dtype=classes.dtype).implode())
