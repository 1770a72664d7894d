"""join_labels and join_models: sources that are made from tables as warehouses hold them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from inspect import signature
from typing import Any, Unpack

import polars as pl

from sqleval.api.notices import Notices
from sqleval.arguments import RUN_OPTIONS, Keys, Name, RunOptions, as_list
from sqleval.engines.base import JoinAudit
from sqleval.engines.running import run
from sqleval.errors import Error, refuse_unknown
from sqleval.files.table import caseless
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.inputs.durations import Wait, moment
from sqleval.planning.inputs.joined import Joined
from sqleval.planning.inputs.joined_labels import AUDITED, Audit, LateLabels
from sqleval.planning.inputs.joined_models import LongModels
from sqleval.planning.inputs.labels import plain
from sqleval.planning.result import Result


class Labeled(LateLabels):
    """The predictions with their labels. Pass it to any verb as the source."""

    def __repr__(self) -> str:
        return f"<sqleval.Labeled: {self.name} on {', '.join(ours for ours, _ in self.on)}>"

    def audit(self, by: Keys | None = None) -> pl.DataFrame:
        """What became of the predictions, in a row per group.

        Columns, after the groups:
            n: Predictions.
            labeled, assumed, immature: Those with an outcome, with `absent`, and too recent.
            duplicates: Extra rows of outcomes that repeat.
            orphans: Outcomes with no prediction, or in no prediction's window. They are in no
                group, so their keys are NULL.
        """
        shared, outcomes = {**self.options, "by": by}, list(self.identity.values())
        call = Call(self, shared, Audit(), "nothing", AUDITED, outcomes)
        table = run(call, listener := _JoinListener({})).with_columns(orphans=pl.lit(0, pl.Int64))
        if not (orphans := listener.audit["orphans"]):
            return table
        among_orphans = max(listener.audit["duplicates"] - int(table["duplicates"].sum()), 0)
        rest = pl.DataFrame({"duplicates": among_orphans, "orphans": orphans})
        both = pl.concat([table, rest], how="diagonal_relaxed")
        groups = table.columns[: table.columns.index("n")]
        if not groups:
            return both.sum()
        return both.group_by(pl.selectors.by_name(groups), maintain_order=True).sum()


@dataclass(frozen=True)
class _JoinListener(Notices):
    """Keeps the audit of the whole join, which is the answer here and no cause for a notice."""

    audit: dict[str, int] = field(default_factory=dict)

    def joined(self, audit: JoinAudit) -> None:
        self.audit.update(audit.counts)
        super().joined(audit._replace(counts={}))

    def finished(self, inputs: Inputs, result: Result) -> None:
        pass


def join_labels(
    predictions: Any,
    outcomes: Any,
    *,
    on: str | Sequence[str] | Mapping[str, str],
    label: Name,
    absent: Any = None,
    time: str | None = None,
    wait: str | timedelta | None = None,
    as_of: str | date | None = None,
    outcome_time: str | None = None,
    within: str | timedelta | None = None,
    **options: Unpack[RunOptions],
) -> Labeled:
    """The predictions with a label from another table. Nothing is read until a verb reads it.

    Arguments:
        predictions, outcomes  Two sources of one engine.
        on            The key column that both have, or a list. A mapping goes from the
                      predictions' columns to the outcomes'.
        label         The column of the outcomes.
        absent        The label of a prediction with no outcome. By default it has none.
        time, wait    A column of the predictions, and how long an outcome may take, such as "90d".
                      Rows that are more recent than that are left out.
        as_of         When the outcomes were gathered. By default, now. With a zone or an
                      offset it is an instant, and without one it is in the zone of `time`.
        outcome_time, within  A column of the outcomes, and a length such as "30d". The label is
                      then the earliest outcome from `time` to `time + within`, both included.
                      `wait` is `within` by default.
        con, memory_limit, ...  As on a verb, for every verb that reads it.

    >>> labeled = sqleval.join_labels(
    ...     "fixtures/payments.parquet", "fixtures/chargebacks.csv", on="payment_id", label="fraud",
    ...     absent=0, time="day", wait="60d", as_of="2026-05-30",
    ... )
    >>> table = sqleval.evaluate(labeled, label="fraud", score="risk", top=5, per="day")
    >>> table["n"].item()
    9000
    """
    pairs = tuple(on.items() if isinstance(on, Mapping) else ((key, key) for key in as_list(on)))
    keys = [name for pair in pairs for name in pair]
    times = [name for name in (time, outcome_time) if name is not None]
    if not keys or not all(isinstance(name, str) for name in [*keys, *times]):
        raise Error('on, time and outcome_time take the names of columns, as in on="payment_id".')
    if not isinstance(label, Name) or label in keys:
        raise Error(f"label names the outcomes' column with the true outcome, not {label!r}.")
    has_window = outcome_time is not None or within is not None
    if has_window and any(part is None for part in (time, outcome_time, within)):
        raise Error(
            "To label a prediction by what followed it, give all of time, outcome_time and within, "
            'as in time="scored_at", outcome_time="churned_at", within="30d".'
        )
    gathered = None if as_of is None else moment(as_of)
    window = None if within is None else Wait.of(within, gathered, "within")
    waited = window if wait is None else Wait.of(wait, gathered)
    if (time is None) != (waited is None) or (as_of is not None and time is None):
        raise Error('To leave out recent rows, give both time and wait, as in wait="90d".')
    return Labeled(
        predictions,
        outcomes,
        pairs,
        label,
        plain(absent),
        time,
        waited,
        gathered,
        outcome_time,
        window.length if window else None,
        options=_options(join_labels, options, outcomes, predictions),
    )


class JoinedModels(LongModels):
    """The first model's rows, with a column for each model. Pass it to any verb as the source."""

    def __repr__(self) -> str:
        return f"<sqleval.JoinedModels: {', '.join(self.models)} on {', '.join(self.on)}>"


def join_models(
    scores: Any,
    *,
    model: str,
    models: Sequence[Any],
    on: str | Sequence[str],
    score: str,
    **options: Unpack[RunOptions],
) -> JoinedModels:
    """Scores that are logged in long form, a row for each model, as a column for each model.

    It has the first model's rows and columns, and a column of scores named after each model. A row
    that another model lacks has NULL there. Nothing is read until a verb reads it.

    Arguments:
        scores        A source with a row for each case and model.
        model         The column that says which model a row is of.
        models        The values of that column to take. The first gives the rows.
        on            The column that says which case a row is of, or a list.
        score         The column of scores.
        con, memory_limit, ...  As on a verb, for every verb that reads it.

    >>> wide = sqleval.join_models(
    ...     "fixtures/churn_scores.parquet", model="version", models=["champion", "challenger"],
    ...     on=["customer", "scored_at"], score="risk",
    ... )
    >>> table = sqleval.evaluate(wide, score=["champion", "challenger"], metrics="flagged_rate")
    >>> table["model"].to_list()
    ['champion', 'challenger']
    """
    keys, names = tuple(as_list(on)), tuple(map(str, as_list(models)))
    if not keys or not all(isinstance(name, str) for name in (model, score, *keys)):
        raise Error('model, on and score take the names of columns, as in on="customer".')
    if caseless(model) in map(caseless, keys):
        raise Error(f'on says which rows are of the same case, so it cannot hold "{model}".')
    if not names or len(set(map(caseless, names))) < len(names):
        raise Error(
            f'models lists values of "{model}", no two of them alike, as in '
            f'models=["champion", "challenger"]. It cannot be {models!r}.'
        )
    given = _options(join_models, options, scores)
    return JoinedModels(scores, model, names, keys, score, options=given)


def _options(join: Callable[..., Any], given: Mapping[str, Any], *sources: Any) -> dict[str, Any]:
    """Returns the options for every verb that reads a join: its sources', and then its own."""
    refuse_unknown(join.__name__, given, [*list(signature(join).parameters)[:-1], *RUN_OPTIONS])
    layers = [*(source.options for source in sources if isinstance(source, Joined)), given]
    return {name: value for layer in layers for name, value in layer.items() if value is not None}
