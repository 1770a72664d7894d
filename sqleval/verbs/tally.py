"""tally: predictions reduced to counts that can be stored, stacked and evaluated later."""

from typing import Any, Unpack

from sqleval import grids
from sqleval.arguments import Approximate, Settings, Shared
from sqleval.data import TALLY_WEIGHT, Data
from sqleval.measure import BLURRED, CELL_ENDS, blurred
from sqleval.observations import observe
from sqleval.plan import Job, Objection, Output, Plan, keep
from sqleval.relation import Relation
from sqleval.tree import column, sql
from sqleval.verbs import verb


@verb
def tally(source: Any, *, approximate: Approximate = False, **shared: Unpack[Shared]) -> Job:
    """Counts of each label and score. Stack tallies, and read them with count="count"."""
    return Job(source, shared, plan_tally, (Settings(approximate=approximate),))


def plan_tally(data: Data, settings: Settings) -> Plan:
    rows = observe(data)
    approximate = bool(settings.approximate)
    narrow = not approximate and {score.kind for score in data.scores} == {"float32"}
    score = sql("case when y is not null then given_score end")
    if data.scores and not narrow:  # as a double, a stored 0.7 would no longer meet its threshold
        score = sql("case when float32 then as_meant($x) else $x end", x=score)
    weight = sql("case when y is not null then case_weight else 1.0 end")
    if not data.weighted:
        weight = column("case_weight")
    scored = rows.add("stored_scores", {"score": score, "level": score})
    objections = []
    if approximate:
        scored = grids.snapped(scored, settings.digits)
        objections.append(_blur(data, scored))
    levels = {
        "outcome": "y::int",
        "case_weight": weight,
        "weight": sql("$x * cases", x=weight),
        # Weights alike to 5 bits share a row, and their mean keeps every estimate exact.
        "weight_level": sql("round_bits($x, 281474976710657.0)", x=weight)
        if approximate and data.weighted
        else weight,
    }
    result = scored.add("tally_rows", levels).stage("stored_tally").add("cells", {"cell": "level"})
    result = grids.named(result) if approximate else result
    result = result.add("signed", {"level": data.signed(column("cell"))})
    outputs: list[Output] = [
        ("label", "outcome", "int"),
        ("score", "level", "float32" if narrow else "float"),
        ("count", "cases", "int"),
    ]
    if data.weighted:
        outputs.append((TALLY_WEIGHT, "case_weight", "float"))
    order = ("level", "outcome", *["case_weight"] * data.weighted)
    # A third label keeps an invalid group invalid in whatever is later read from its tally.
    return Plan(
        keep(result, outputs),
        outputs,
        rows,
        order,
        objections=tuple(objections),
        if_invalid={"outcome": 2},
    )


def _blur(data: Data, snapped: Relation) -> Objection:
    sums = {"example": BLURRED, "w": "sum(pos + neg)", "w2": "sum(pos_square + neg_square)"}
    cells = snapped.stage("tally", CELL_ENDS).add("scored", where="score is not null")
    groups = cells.select("blur", sums, group=())
    faults = groups.add("too_blurred", where="too_blurred(example, w, w2)")
    return Objection(faults, lambda _: blurred(data))
