"""Adds up the rows' influences, by row and by cluster, into the variance of each figure.

Every interval that has no closed form, every design effect and every paired test comes from here.
A unit is a cluster or, in a call with none, a whole group's rows.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sqleval.catalog import COUNTS, UNLABELED, Metric
from sqleval.ir import stages
from sqleval.ir.expressions import column, literal, names
from sqleval.ir.folding import Expr
from sqleval.ir.graph import Relation, Use, passed, union
from sqleval.planning.inputs.columns import CLUSTER, Inputs
from sqleval.planning.plan import Output
from sqleval.planning.settings import Settings

FOLDER = "intervals/units"
OF_A_ROW = ("influence", "switch", "drift", "extra")  # Only the first is needed.
# The kinds of case that a metric may divide by, with their cells. The first that fits is its base.
BASES = {
    "among_positives": {"tp", "fn"},
    "among_negatives": {"fp", "tn"},
    "among_flagged": {"tp", "fp"},
    "among_unflagged": {"fn", "tn"},
    "among_labeled": {*COUNTS},
    "among_scored": {*COUNTS, *UNLABELED},
}
LABELED, CLASSES = "among_labeled", "among_classes"


def _same(rows: Relation) -> Relation:
    return rows


@dataclass(frozen=True)
class Pass:
    """This is one reading of the rows, which gives their influences on some of a call's figures."""

    bases: Mapping[str, str]  # each figure's stem, and the cases that it divides by
    rows: Relation
    of_placed: Callable[[Relation], Relation]  # It adds the influences to what `placed` gives.
    regrouped: Callable[[Relation], Relation] = _same  # It joins the copies of a repeated case.
    placed: Callable[[Relation], Relation] = _same  # It sorts `rows`, under any keys, if need be.
    sums: Mapping[str, Expr] = field(default_factory=dict)  # Each unit also takes these aggregates.

    def with_influences(self, rows: Relation) -> Relation:
        placed = self.placed(rows)
        return self.of_placed(placed).without(placed.columns.keys() - rows.columns.keys())

    def as_reference(self, rows: Relation, found: Relation | None = None) -> Relation:
        """Adds the influences as <stem>_reference_influence, to set another figure against.

        `found` is the rows with their influences, if the caller has those.
        """
        found = found or self.with_influences(rows)
        ends = [(stem, end) for stem in self.bases for end in (*OF_A_ROW, "mid")]
        renamed = {f"{s}_reference_{e}": f"{s}_{e}" for s, e in ends if f"{s}_{e}" in found.columns}
        return found.select("references", passed(rows.columns) | renamed)

    def units(self, rows: Relation, settings: Settings, constants: Iterable[str] = ()) -> Relation:
        return by_unit(self.regrouped(rows), self.bases, settings, constants, self.sums)


def bases(metrics: Iterable[Metric]) -> dict[str, str]:
    """Returns each metric's base. One that is no share, count or mean rests on both classes."""

    def base(metric: Metric) -> str:
        formula = metric.tree_with_unlabeled
        if metric.interval == "wilson" or metric.is_count:
            cells = names(formula if metric.is_count else formula.expression)
            fits = (name for name, held in BASES.items() if cells <= held)
            return CLASSES if len(cells) == 3 and not metric.is_count else next(fits)
        if metric.interval in ("observed", "scores"):
            return "among_positives" if metric.needs_label else "among_scored"
        return LABELED if metric.family == "probability" else CLASSES

    return {metric.stem: base(metric) for metric in metrics}


def merged(inputs: Inputs, rows: Relation, alike: Iterable[str]) -> Relation:
    """Merges the rows of a cluster and segment that agree on `alike`, into fewer observations."""
    others = filter(rows.if_held, [CLUSTER, *inputs.split_keys])
    group = [*alike, *(key for key in others if key not in rows.keys)]
    sums = {
        name: f"sum({name})"
        for name in ("weight", "square", "cost", "cases")
        if name in rows.columns
    }
    least = {name: f"min({name})" for name in ("score", "case_weight")}
    return rows.select("alike", passed(group) | sums | least, group=group).stage("rows/classes")


def by_unit(
    rows: Relation,
    stems: Mapping[str, str],
    settings: Settings,
    constants: Iterable[str] = (),
    sums: Mapping[str, Expr] = {},
) -> Relation:
    """Returns a row for each unit, with the sums of units/sums.sql for each figure.

    It keeps the columns `constants`, each of which is the same throughout a group, and adds the
    aggregates `sums`.
    """
    group = [CLUSTER] if settings.clustered else []
    rows = rows.add("no_extra", {"extra": literal(None)})
    sizes = rows.stage(f"{FOLDER}/units").columns
    uses = [Use(stem, f"{FOLDER}/sums") for stem in stems]
    units = rows.each("units", uses, {**passed(group), **sizes, **sums, **_kept(constants)}, group)
    if not settings.clustered:
        return units
    pulls = [
        Use(stem, f"{FOLDER}/pulls", {"classic": settings.classic, "leverage": column(base)})
        for stem, base in stems.items()
    ]
    return units.stage(f"{FOLDER}/leverages").each("pulls", pulls)


def _kept(constants: Iterable[str]) -> dict[str, str]:
    return {name: f"max({name})" for name in constants}


def stacked(parts: Sequence[Relation]) -> Relation:
    """Stacks the units of several passes. They share their sizes, which only the first keeps."""
    first, *rest = parts
    shared = first.columns.keys() - {*first.keys, CLUSTER}
    return union(first, *(part.without(shared) for part in rest)) if rest else first


def added_up(units: Relation, settings: Settings, constants: Iterable[str] = ()) -> Relation:
    """Returns a row for each group, with its units' sums.

    With clusters it has those of units/clusters.sql too, and with `ci` Student's quantile for each
    base, as <base>_z, and for equal clusters as `equal_z`.
    """
    sums = {name: f"sum({name})" for name in units.columns if name not in (*units.keys, CLUSTER)}
    sums |= _kept(constants)
    if not settings.clustered:
        return units.select("added_up", sums, group=())
    own = stages.load(f"{FOLDER}/clusters").columns
    sums = {name: total for name, total in sums.items() if name not in own}
    totals = units.stage(f"{FOLDER}/clusters", sums, classic=settings.classic)
    values = {"z": settings.z, "confidence": settings.ci}
    held = [base for base in (*BASES, CLASSES, "equal") if f"{base}_freedom" in totals.columns]
    return totals.each("student", [Use(base, "intervals/student", values) for base in held])


def counted(rows: Relation) -> Relation:
    """Sets `z` to Student's quantile, and `clusters` to 0 for a group that has no units."""
    z = {"z": "equal_z"} if "equal_z" in rows.columns else {}
    return rows.add("counted", {"clusters": "coalesce(clusters, 0)", **z})


def outputs(settings: Settings) -> list[Output]:
    return [Output("clusters", "clusters", "int")] if settings.clustered else []
