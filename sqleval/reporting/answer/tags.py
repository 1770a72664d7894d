"""Says which model of tags is better, how good it is, and in which tags it is weakest."""

import math
from collections.abc import Iterator, Sequence

from sqleval.plot import names
from sqleval.plot.names import within
from sqleval.reporting import tags
from sqleval.reporting.answer import how_good as of_any
from sqleval.reporting.answer.which import no_winner, overtaken, rivals
from sqleval.reporting.findings import FACTOR_OFF, FEW, Findings, Model, Row
from sqleval.reporting.wording import (
    WIDE,
    Claim,
    apart,
    count,
    figure,
    percent,
    some,
    verdict,
    width,
)


def which(findings: Findings) -> Iterator[str]:
    """Says on which tags the best model beats each of the others, and on which it loses."""
    best, main, confidence = findings.best, findings.main, findings.request.confidence
    if (others := rivals(findings)) and (reason := no_winner(findings)):
        yield reason
        return
    yield from overtaken(findings)
    for other in others:
        rows = [row for row in findings.compared if row["baseline"] == other.name]
        won, lost = ([x for x in rows if verdict(x, confidence) == v] for v in ("Better", "Worse"))
        means = "its mean {} is {} against {}".format(
            within(main), *apart(main, best.values[main], other.values[main])
        )
        pair = f"{best.name} is better than {other.name}"
        if won:
            yield Claim(f"{pair} on {len(won):,} of {len(rows):,} tags, beyond chance", means)
        elif all(width(row, "difference") > WIDE for row in rows):
            yield Claim(f"There are too few cases in common to tell whether {pair}", means)
        else:
            yield Claim(f"{best.name} is not clearly better than {other.name} on any tag", means)
        if lost:
            ours, theirs = apart(main, lost[0]["model_value"], lost[0]["baseline_value"])
            yield (
                f"It is worse on {_named(lost)}, beyond chance: on {lost[0]['class']} its "
                f"{within(main)} is {ours} against {theirs}."
            )


def how_good(findings: Findings) -> Iterator[str]:
    model = findings.best
    if not model.has(findings.main):
        yield "There are too few cases to tell, as no tag has both positives and negatives."
        return
    yield of_any.skill(findings, model)
    for row in model.rows("pooled"):
        at = "It" if findings.request.has_predictions else f"At {of_any.cut(findings)}, it"
        if row["precision"] is None:
            yield f"{at} flags no tag."
            continue
        yield (
            f"{at} finds {percent(row['recall'])} of the tags that the cases have, and "
            f"{percent(row['precision'])} of its flags are right. It gets every tag right in "
            f"{percent(model.values['exact_match'])} of the cases, where flagging nothing gets "
            f"{percent(model.no_skill['exact_match'])}."
        )
    for name, said in (
        ("cost", "Its mistakes there cost {}."),
        ("cheapest", "With the best threshold for each tag, the cost on these cases is {}."),
    ):
        if rows := model.rows(name):
            yield said.format(count(math.fsum(row["cost"] or 0 for row in rows)))
    yield from _miscalibrated(model)
    yield from of_any.left_out(findings)


def _miscalibrated(model: Model) -> Iterator[str]:
    rows = [row for row in model.rows("tags") if row.get("oe_ratio_low") is not None]
    too_high = [row for row in rows if row["oe_ratio_high"] * FACTOR_OFF < 1]
    too_low = [row for row in rows if row["oe_ratio_low"] > FACTOR_OFF]
    for way, found in (("high", too_high), ("low", too_low)):
        if found:
            yield f"Its probabilities are too {way} for {_named(found)}."


def weakest(findings: Findings) -> Iterator[str]:
    model = findings.best
    rows = model.rows("tags")
    if judged := [row for row in rows if not row["is_small"]]:
        yield _weakest_tag(judged[0])
        if small := rows[len(judged) :]:
            yield f"There are too few cases of {_named(small)} to judge."
    elif rows:
        yield f"Each tag has under {FEW} cases, which is too few to tell which is weakest."
    yield from _weakest_segment(findings, model)


def _weakest_tag(row: Row) -> str:
    if row.get("f1") == 1:
        return "It makes no mistake in any tag that has enough cases to judge."
    figures = f"its ROC AUC there is {figure('roc_auc', row.get('roc_auc'))}"
    if "f1" in row:
        right = "never flags it"
        if row["precision"] is not None:
            right = f"{percent(row['precision'])} of its flags of it are right"
        figures = f"it finds {percent(row['recall'])} of those cases, and {right}"
    return Claim(f"Its weakest tag is {row['class']}", figures)


def _weakest_segment(findings: Findings, model: Model) -> Iterator[str]:
    if "tag_segments" not in model.results:
        return
    main, rows = findings.main, model.rows("tag_segments")
    if not (weak := tags.weak_segments(findings, model)):
        if all(width(row, "difference") > 2 * WIDE for row in rows):
            yield "The segments have too few cases to tell."
        else:
            yield f"No tag's {within(main)} falls short in any segment beyond chance."
        return
    first, *more = (f"{row['class']} in {names.segment(row, ' ')}" for row in weak)
    there, overall = apart(main, weak[0]["value"], weak[0]["reference_value"])
    yield (
        f"It falls short on {first}, beyond chance: {within(main)} is {there} there, against "
        f"{overall} in all cases."
    )
    if more:
        yield f"It also falls short on {some(more)}."


def _named(rows: Sequence[Row]) -> str:
    return some([str(row["class"]) for row in rows])
