"""Holds the arguments that say where cases are flagged and how intervals are made."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Self

from sqleval.arguments import Key, Method, as_list, count_or_share, one_of, real
from sqleval.catalog import Metric
from sqleval.errors import Error
from sqleval.ir.expressions import Flag, Number, Parameter, fill
from sqleval.ir.folding import Expr

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Budget:
    """A budget flags a number of cases or a share of them. The other of the two is 0."""

    count: Number
    share: Number
    with_band: Flag = False  # Intervals need the rate of positives in a band around the cut.

    @property
    def reach(self) -> tuple[float, float]:
        """How far down the scores matter. The band ends at 1.25 times the budget."""
        if isinstance(self.count, Parameter) or isinstance(self.share, Parameter):
            return 0.0, 1.0
        return 1.3 * self.count, 1.3 * self.share


@dataclass(frozen=True)
class Settings:
    """Each field is the verb's argument of that name. `checked` makes one from a user's values.

    The generator of the macros subclasses this, and puts parameters in place of the values.
    """

    threshold: Number | Expr | None = None
    beta: Number = 1.0
    max_fpr: Number = 0.1
    ci: Number | None = None
    approximate: bool | int = False  # A number is the significant digits of a coarser grid.
    ci_method: Method = "adjusted"
    cluster: Any = None
    top: int | float | None = None
    per: tuple[Key, ...] = ()
    # Plans are cached by their settings, and Python takes 1 (one case) and 1.0 (all) as equal.
    top_is_share: bool = False

    @classmethod
    def checked(
        cls,
        threshold: Any = None,
        beta: Any = 1.0,
        max_fpr: Any = 0.1,
        ci: Any = None,
        approximate: Any = False,
        ci_method: Any = "adjusted",
        cluster: Any = None,
        top: Any = None,
        per: Any = None,
    ) -> Self:
        top_is_share = top is not None and count_or_share("top", top)[1] > 0
        if top is not None and threshold is not None:
            raise Error("Give top or threshold, not both. top flags the highest cases instead.")
        if top is None and as_list(per):
            raise Error("per says where top applies. Pass top too, as in top=500, or use by.")
        if approximate not in (None, False, True, 2, 3, 4):
            raise Error(
                "approximate is True, or the significant digits of a coarser grid: 2, 3 or 4. "
                f"It cannot be {approximate!r}."
            )
        if ci is not None:
            ci = real("ci", ci, "between 0 and 1, such as 0.95", lambda x: 0 < x < 1)
        return cls(
            threshold if isinstance(threshold, Expr | None) else real("threshold", threshold),
            real("beta", beta, "a number above 0", lambda x: 0 < x < 1e100),
            real("max_fpr", max_fpr, "above 0 and at most 1", lambda x: 0 < x <= 1),
            ci,
            approximate or False,
            one_of("ci_method", ci_method or "adjusted", Method),
            cluster,
            top,
            tuple(as_list(per)),
            top_is_share,
        )

    @property
    def cut(self) -> Any:
        """The threshold that is in use: a number or, inside a query, the SQL that gives it."""
        return DEFAULT_THRESHOLD if self.threshold is None else self.threshold

    @property
    def threshold_given(self) -> Flag:
        """Whether the call chose its cut. The default one suits only probabilities."""
        return self.threshold is not None or self.top is not None

    @property
    def budget(self) -> Budget | None:
        if self.top is None:
            return None
        return Budget(*count_or_share("top", self.top), with_band=self.ci is not None)

    @property
    def z(self) -> Number | None:
        """The normal quantile of the intervals, if the call has any."""
        return -NormalDist().inv_cdf((1 - self.ci) / 2) if isinstance(self.ci, float) else None

    @property
    def classic(self) -> Flag:
        return self.ci_method == "classic"

    @property
    def clustered(self) -> bool:
        return self.cluster is not None

    @property
    def digits(self) -> int | Parameter | None:
        """The significant digits of a coarser grid, if `approximate` asks for one."""
        return int(self.approximate) if self.approximate in (2, 3, 4) else None

    def without_intervals(self) -> Self:
        return replace(self, ci=None, cluster=None)

    def without_budget(self) -> Self:
        """The settings for rows that a budget has flagged already, or that need no cut."""
        return self if self.top is None else replace(self, threshold=self.cut, top=None, per=())

    def fixes(self, metric: Metric) -> bool:
        """Whether the budget leaves nothing of a metric to chance."""
        return self.top is not None and metric.name in ("flagged", "flagged_rate")

    def filled(self, formula: Expr, lower: Flag, threshold: Expr | None = None) -> Expr:
        """A metric's formula, with these settings in place of its $names."""
        cut = self.cut if threshold is None else threshold
        return fill(formula, beta=self.beta, max_fpr=self.max_fpr, threshold=cut, lower=lower)
