"""Says which model is better, and where it is not."""

from collections.abc import Iterator

from sqleval.errors import and_joined
from sqleval.plot import names
from sqleval.plot.names import within
from sqleval.reporting.answer.how_good import (
    cut,
    is_above_chance,
    is_reversed,
    is_small,
    share_found,
)
from sqleval.reporting.findings import Findings, Model, Row
from sqleval.reporting.wording import (
    WIDE,
    Claim,
    apart,
    count,
    is_clear,
    percent,
    some,
    verdict,
    width,
)


def sentences(findings: Findings) -> Iterator[str]:
    best, others = findings.best, rivals(findings)
    if not others:
        return
    if reason := no_winner(findings):
        yield reason
        return
    if not findings.is_paired:
        yield Claim(
            "The models cannot be tested against each other, as no case is covered by them all",
            f"when each is judged on its own cases, {best.name} leads, and "
            f"{_gap(findings, others)}",
        )
        return
    yield from overtaken(findings)
    tests = {
        row["baseline" if row["model"] == best.name else "model"]: row for row in findings.rivals
    }
    beaten = [model for model in others if is_clear(tests[model.name], findings.request.confidence)]
    # The best model may still lose where it is used, which then matters more than the main metric.
    losses = [row for row in _clear_in_use(findings) if _loser_and_winner(row)[0] == best.name]
    settings = findings.request.settings
    is_in_use = bool(settings.top) or settings.threshold is not None
    if is_in_use:
        yield from (_in_use(findings, row) for row in losses)
    if beaten:
        leads = f"has a higher {within(findings.main)}" if losses else "is better"
        finding = f"{best.name} {leads} than {_named(beaten, others)}, beyond chance"
        yield Claim(finding, _gap(findings, beaten))
    close = [model for model in others if model not in beaten]
    for row in _clear_in_use(findings):
        # A rare class can hide a lead in accuracy from balanced accuracy.
        is_hidden = row["metric"] == "accuracy" and close
        is_hidden = is_hidden and _loser_and_winner(row) == (close[0].name, best.name)
        if is_hidden or (row in losses and not is_in_use):
            yield _in_use(findings, row)
    if close:
        pair, gap = f"better than {_named(close, others)}", _gap(findings, close)
        if is_small(best) or width(tests[close[0].name], "difference") > WIDE:
            yield Claim(f"There are too few cases to tell whether {best.name} is {pair}", gap)
        else:
            yield Claim(f"{best.name} is not clearly {pair}", f"{gap}, which could be chance")
    yield from _worse_in_segments(findings, {model.name for model in beaten}, losses)
    if not (findings.request.has_predictions or findings.is_multiclass or losses):
        yield from _at_one_rate(findings)
    yield from _cheaper(findings)
    yield from _never_predicted(others)


def rivals(findings: Findings) -> list[Model]:
    """Returns the models other than the best, the closest to it first."""
    others = (model for model in findings.having(findings.main) if model is not findings.best)
    return sorted(others, key=lambda model: -model.values[findings.main])


def no_winner(findings: Findings) -> str | None:
    """Says so if no model is better than chance."""
    judged = findings.having(findings.main)
    if all(is_reversed(findings, model) for model in judged):
        every = f"all {len(judged)}" if judged[2:] else "both"
        return f"There is no winner, as {every} models do worse than chance."
    if is_small(findings.best) or any(is_above_chance(findings, model) for model in judged):
        return None
    return "There is no winner, as no model is clearly better than chance."


def overtaken(findings: Findings) -> Iterator[str]:
    """Says which models have been ahead of the best one since a change, as that holds now."""
    if not findings.turn:
        return
    (moved, turn), best = findings.turn, findings.best
    for other in rivals(findings):
        rows = [row for row in findings.since_turn if row["baseline"] == other.name]
        cases = sum(row["n"] for row in rows) or 1
        ours, theirs = (
            sum(r["n"] * r[x] for r in rows) / cases for x in ("model_value", "baseline_value")
        )
        if ours < theirs:
            clear = [r for r in rows if verdict(r, findings.request.confidence) == "Worse"]
            on = f" on {turn.segment[1]}" if turn.segment else ""
            sure = (
                f"beyond chance in {len(clear):,} of those periods"
                if clear
                else "which could be chance"
            )
            yield Claim(
                f"Since {moved.name} {'fell' if moved is best else 'rose'}, {other.name} has been "
                f"ahead{on}",
                "its {} is {} against {} ".format(
                    within(turn.metric), *apart(turn.metric, theirs, ours)
                )
                + f"{findings.groups['timeline'].span(turn.during)}, {sure}",
            )
            yield "The figures that follow are of all the periods together."


def _cheaper(findings: Findings) -> Iterator[str]:
    """Says so if another model's mistakes cost less than the best one's, at the cut in use."""
    costs = {model: row["cost"] for model in findings.models for row in model.rows("cost")}
    cheapest = min(costs, key=costs.__getitem__, default=None)
    if cheapest and costs[cheapest] < costs.get(findings.best, 0):
        yield (
            f"At {cut(findings)}, the mistakes of {cheapest.name} cost less on these cases: "
            f"{count(costs[cheapest])} against {count(costs[findings.best])}."
        )


def _never_predicted(models: list[Model]) -> Iterator[str]:
    """Names the classes that a model never predicts, which its accuracy can hide."""
    for model in models:
        rows = (row for row in model.rows("classes") if row["class"] not in model.small_classes)
        if never := [
            str(row["class"]) for row in rows if row["support"] and row["precision"] is None
        ]:
            yield f"{model.name} never predicts {some(never)}."


def _gap(findings: Findings, others: list[Model]) -> str:
    """Sets the best model's main metric against that of others, of which the closest is first."""
    main = findings.main
    own, *theirs = apart(main, *(model.values[main] for model in [findings.best, *others]))
    against = and_joined(theirs) if len(theirs) < 4 else f"at most {theirs[0]}"
    return f"its {within(main)} is {own} against {against}"


def _clear_in_use(findings: Findings) -> list[Row]:
    """Returns the clear differences in accuracy, or in the recall of equally many flags."""
    name = "accuracy" if findings.is_multiclass else "recall"
    if name == findings.main or (name == "recall" and findings.request.has_predictions):
        return []
    rows = (row for row in findings.compared if row["metric"] == name)
    return [row for row in rows if is_clear(row, findings.request.confidence)]


def _in_use(findings: Findings, row: Row) -> str:
    (loser, winner), (low, high) = _loser_and_winner(row), _low_and_high(row)
    if row["metric"] == "accuracy":
        finding = f"{winner} gets more cases right than {loser}, beyond chance"
        return Claim(finding, f"its accuracy is {high} against {low}")
    finding = f"When each flags {alert_rate(findings)}, {winner} is better than {loser}"
    by_weight = " by weight" if findings.request.is_weighted else ""
    return Claim(
        f"{finding}, beyond chance", f"it finds {high} of the positives{by_weight}, against {low}"
    )


def _loser_and_winner(row: Row) -> tuple[str, str]:
    """Orders the models in a row of `compare`, whose metric is better if it is higher."""
    pair = row["model"], row["baseline"]
    return pair if row["difference"] < 0 else (pair[1], pair[0])


def _low_and_high(row: Row) -> list[str]:
    return apart(row["metric"], *sorted([row["model_value"], row["baseline_value"]]))


def _worse_in_segments(findings: Findings, beaten: set[str], told: list[Row]) -> Iterator[str]:
    """Says where a model loses, unless it is `beaten` or was `told` to lose in all the cases."""
    overall = {(row["metric"], *_loser_and_winner(row)) for row in told}
    losses: dict[tuple[str, str], list[Row]] = {}
    for row in clear_in_segments(findings):
        loser, winner = _loser_and_winner(row)
        if loser not in beaten and (row["metric"], loser, winner) not in overall:
            losses.setdefault((loser, winner), []).append(row)
    for (loser, winner), (row, *rest) in losses.items():
        name, segment = row["metric"], names.segment(row, " ")
        low, high = _low_and_high(row)
        yield (
            f"{loser} is worse than {winner} in {segment}, beyond chance: its {within(name)} is "
            f"{low} there, against {high}."
        )
        if more := [x for x in dict.fromkeys(names.segment(r, " ") for r in rest) if x != segment]:
            yield f"It is also worse in {some(more)}."


def clear_in_segments(findings: Findings) -> list[Row]:
    """Returns the differences within segments that are beyond chance, the largest first."""
    clear = [row for row in findings.by_segment if is_clear(row, findings.request.confidence)]
    return sorted(clear, key=lambda row: -abs(row["difference"]))


def alert_rate(findings: Findings) -> str:
    """Names the cases that each model of scores flags in the comparison."""
    request = findings.request
    top = request.settings.top or findings.rate or 1.0
    return names.budget(top, request.settings.per, request.lower)


def _at_one_rate(findings: Findings) -> Iterator[str]:
    """Says what the best model and its closest rival find when they flag equally many cases."""
    best = findings.best
    rows = [row for row in findings.compared if row["metric"] == "recall"]
    found = {rows[0]["baseline"]: rows[0]["baseline_value"]}
    found |= {row["model"]: row["model_value"] for row in rows}
    rival = max((name for name in found if name != best.name), key=found.__getitem__)
    yield (
        f"When each flags {alert_rate(findings)}, {best.name} finds "
        f"{share_found(findings, best, found[best.name])}, and {rival} {percent(found[rival])}."
    )


def _named(models: list[Model], others: list[Model]) -> str:
    if len(models) < 4:
        return and_joined([model.name for model in models])
    return f"all {len(models)} others" if models == others else f"{len(models)} of the others"
