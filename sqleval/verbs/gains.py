"""gains: what working down the list of scores finds, band by band."""

import math
from typing import Annotated, Any, Unpack

from sqlglot import exp

from sqleval import catalog, limits, sweeps
from sqleval.arguments import Shared, as_list, real, whole
from sqleval.data import Data
from sqleval.errors import Error
from sqleval.observations import observe
from sqleval.plan import Job, Plan, keep, own
from sqleval.relation import steps
from sqleval.tree import column, fold, pick, sql
from sqleval.verbs import verb
from sqleval.verbs.curves import with_unscored

Top = tuple[tuple[float, bool], ...]  # each cut, and whether it is a share


@verb
def gains(
    source: Any,
    *,
    bands: Annotated[int | None, "Number of bands of equal size. The default is 10."] = None,
    top: Annotated[list[float] | None, "Instead of bands: counts (100) or shares (0.01)."] = None,
    **shared: Unpack[Shared],
) -> Job:
    """The decile table: each band's figures, and precision, recall and lift down to it."""
    if top is None:
        count = whole("bands", 10 if bands is None else bands, least=1)
        limits.check("bands", count)
        return Job(source, shared, plan_gains, (count,), needs="score")
    if bands is not None:
        raise Error("Give bands or top, not both.")
    limits.check("cuts in top", len(as_list(top)))
    should = "a whole number of cases, such as 100, or a share above 0, such as 0.01"
    cuts = []
    for cut in as_list(top) or [top]:
        size = real(
            "each of top",
            cut,
            should,
            lambda x: 0 < x < 1 or (1 <= x < math.inf and x.is_integer()),
        )
        cuts.append((size, size < 1 or (size == 1 and isinstance(cut, float))))
    return Job(source, shared, plan_gains, (tuple(cuts),), needs="score")


def plan_gains(data: Data, cuts: int | Top) -> Plan:
    rows = observe(data)
    sweep = with_unscored(sweeps.sweep(data, rows), rows)
    sweep = sweep.add("sized", {"total": "(tp + fp) + (fn + tn)"})
    before, after = sql("tp + fp - pos - neg - slack(total)"), sql("tp + fp + slack(total)")
    if isinstance(cuts, int):
        count = cuts
        cut = sql("total * (step + 1) / $bands", bands=float(count))
        touches = "floor($after * $bands / total) >= $before * $bands / total"
        near = sql(touches, before=before, after=after, bands=float(count))
    else:
        count = len(cuts)
        sizes = [sql("total * $k" if share else "least($k, total)", k=size) for size, share in cuts]
        cut = pick(column("step"), sizes)
        touched = [
            sql("$before <= $k and $k <= $after", before=before, after=after, k=k)
            for k in [0.0, *sizes]
        ]
        near = fold(exp.Or, touched)
    # Only the few rows that touch a cut meet the steps, which keeps this linear in the rows.
    bands = (
        sweep.add("near_cuts", where=sql("total = 0 or $near", near=near))
        .stage("gains_cuts", join=steps(count), cut=cut)
        .stage("gains")
    )
    rate = sql("case when n > slack(reached) then clip(positives / n, 0.0, 1.0) end")
    figures = {
        "band": "step + 1",
        "low": data.signed(column("high" if data.lower else "low")),
        "high": data.signed(column("low" if data.lower else "high")),
        "rate": rate,
        "band_lift": sql("$rate * (pos_total + neg_total) / pos_total", rate=rate),
        "flagged": "reached",
        **{name: catalog.find(name).tree for name in ("precision", "recall", "lift")},
        "ks": sql("abs($x)", x=catalog.find("youden").tree),
    }
    outputs = own("int", "band") + own("float", "low", "high", "n", "positives", *list(figures)[3:])
    return Plan(keep(bands.add("figures", figures), outputs), outputs, rows, ("band",))
