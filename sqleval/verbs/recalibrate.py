"""recalibrate: a function of the score that comes true as often as it says."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Unpack

from sqleval.arguments import Confidence, Name, Shared, one_of
from sqleval.errors import Error, notify
from sqleval.ir.expressions import call, column, doubles, literal
from sqleval.ir.graph import Relation, steps
from sqleval.planning import fits
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Objection, Plan, Planner, Probe, Type, as_outputs
from sqleval.planning.settings import Settings
from sqleval.verbs import suitability
from sqleval.verbs.traits import ONE_MODEL, Traits

Method = Literal["logistic", "isotonic"]
# With these, and the table, the mended score can be written down.
DETAILS = [
    *as_outputs("text", "score_column", role="detail"),
    *as_outputs("float", "least", "most", role="detail"),
]


@Traits(
    example=f"{ONE_MODEL} --method isotonic",
    refuses=("prediction", "by", "classes", "unscored"),
    has_plain_sql=False,
    gives_a_frame=False,
)
def recalibrate(
    source: Any = None,
    *,
    method: Annotated[Method, "A line on the log odds, or steps that only rise."] = "logistic",
    ci: Confidence = 0.95,
    **shared: Unpack[Shared],
) -> Call:
    """Fits the scores to the outcomes, and gives the mended score as SQL or as an expression.

    Columns, in the result's table:
        intercept, intercept_low, intercept_high: With logistic, the line's value at 0.
        slope, slope_low, slope_high: How fast it rises. Calibrated scores have 0 and 1.
        low, high, n, probability: With isotonic, each step's scores, cases and rate of positives.

    >>> fit = sqleval.recalibrate("fixtures/outbreaks.parquet", label="outbreak", score="risk")
    >>> table = fit.table
    >>> table["slope"].round(2).item()
    0.86
    >>> mended = pl.read_parquet("fixtures/outbreaks.parquet").with_columns(fit.expr())
    >>> steps = sqleval.recalibrate(mended, label="outbreak", score="risk", method="isotonic")
    >>> steps.table["probability"].is_sorted()
    True
    """
    if shared.get("by") is not None:
        raise Error("recalibrate makes one fit. Drop by, and fit each group with where.")
    if not isinstance(shared.get("score"), Name | None):
        raise Error("recalibrate mends one column of scores. Pass that of the positive class.")
    suitability.refuse_unscored_last(shared, "recalibrate")
    settings = Settings.checked(ci=0.95 if ci is None else ci)
    are_logits = bool(one_of("logits", shared.get("logits"), [None, True, False]))
    planner = Recalibrate(one_of("method", method, Method), settings, are_logits)
    # Both fits read logits as they are, and so does the mended score.
    return Call(source, {**shared, "logits": None}, planner, "score")


@dataclass(frozen=True)
class Recalibrate(Planner):
    method: Method
    settings: Settings
    are_logits: bool
    # `settled` finds one of these three.
    line: fits.Line | None = None
    lows: tuple[float, ...] = ()
    refusal: str | None = None

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        rows = self.observe(inputs)
        try:
            if self.method == "isotonic":
                return replace(self, lows=fits.isotonic(inputs, rows, probe)), inputs
            line = fits.logistic(inputs, rows, probe, self.are_logits)
        except fits.NoFit as error:  # It waits for the audit, as bad labels may be its cause.
            return replace(self, refusal=str(error)), inputs
        if not (line.ends or self.are_logits):
            notify(
                "The scores are not probabilities, so the line is fitted to them as they are, and "
                "not to their log odds. If they should be, leave out those beyond 0 and 1."
            )
        elif line.ends not in (None, fits.NEAREST_ENDS):
            notify(
                "Scores of 0 or 1 have no log odds. Each counts as halfway to the nearest other."
            )
        return replace(self, line=line), inputs

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        (score,) = inputs.scores
        least, most = (self.line and self.line.ends) or (None, None)
        details = {
            "score_column": score.name,
            "least": least,
            "most": most,
        }
        constants = {name: literal(value) for name, value in details.items()}
        if self.refusal:
            fault = steps(1).select("refusal", {"example": literal(self.refusal)})
            return Plan(
                fault, as_outputs("text", "example"), rows, objections=(Objection(fault, Error),)
            )
        if self.line:
            numbers = {name: literal(x) for name, x in vars(self.line).items() if name != "ends"}
            table = steps(1).select("fit", numbers | constants)
            names = [n + end for n in ("intercept", "slope") for end in ("", "_low", "_high")]
            bounded = table.stage("recalibration/coefficients", z=self.settings.z)
            return Plan(bounded, as_outputs("float", *names) + DETAILS, rows)
        stepped = rows.add(
            "stepped", {"level": call("last_met", column("score"), doubles(self.lows))}
        )
        table = stepped.stage("recalibration/isotonic_steps", lower=inputs.lower)
        ends: Type = "stored_score" if score.kind == "float32" else "float"
        outputs = as_outputs(ends, "low", "high", role="row") + as_outputs("count", "n")
        outputs += as_outputs("float", "probability") + DETAILS
        return Plan(table.add("details", constants), outputs, rows, order=("low",))
