"""What a report is asked for, and how it puts its own questions to the verbs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from sqleval import verbs
from sqleval.api.notices import Notices
from sqleval.arguments import Key, Name, as_list, declared
from sqleval.engines.running import run
from sqleval.errors import collected_notices
from sqleval.ir.graph import Relation
from sqleval.planning.call import Call
from sqleval.planning.inputs.columns import Inputs
from sqleval.planning.plan import Plan, Planner, Probe
from sqleval.planning.result import Result
from sqleval.planning.settings import Settings

Edit = Callable[[Call], Call]
PRIVATE = "sqleval_"


def _as_it_is(call: Call) -> Call:
    return call


@dataclass(frozen=True)
class Request:
    source: Any
    shared: dict[str, Any]
    settings: Settings
    costs: dict[str, float | Name]
    across: list[Key]
    over: Any
    thresholds: Any = None  # If this is set, each tag has its own.
    peers: Sequence[Any] = ()  # the models that are held to the same rows

    @property
    def has_predictions(self) -> bool:
        return self.shared.get("prediction") is not None

    @property
    def lower(self) -> bool:
        return self.shared.get("direction") == "lower"

    @property
    def is_weighted(self) -> bool:
        return self.shared.get("weight") is not None

    @property
    def role(self) -> str:
        return "prediction" if self.has_predictions else "score"

    @property
    def by(self) -> list[Key]:
        return as_list(self.shared.get("by"))

    @property
    def confidence(self) -> float:
        """The confidence level. The words need intervals, even where the page shows none."""
        return self.settings.ci or 0.95

    def ask(self, verb: str, models: Any, change: Edit = _as_it_is, /, **own: Any) -> pl.DataFrame:
        """Runs a verb on all the rows, with those of the report's arguments that it takes."""
        return self.in_full(verb, models, change, **own)[0]

    def by_keys(
        self, verb: str, model: Any, keys: Sequence[Key], change: Edit = _as_it_is, /, **own: Any
    ) -> pl.DataFrame:
        """Runs a verb in groups, whose columns are named `_key0`, `_key1` and so on.

        A user's column may have the name of one of the verb's own, such as `status`.
        """

        def with_private_names(call: Call) -> Call:
            call = change(call)
            return replace(call, planner=_Prefixed(call.planner))

        table = self.ask(verb, model, with_private_names, by=list(keys) or None, **own)
        names = [name.removeprefix(PRIVATE) for name in table.columns[len(keys) :]]
        table.columns = [*(f"_key{i}" for i in range(len(keys))), *names]
        return table

    def in_full(
        self, verb: str, models: Any, change: Edit = _as_it_is, /, **own: Any
    ) -> tuple[pl.DataFrame, Inputs, list[str]]:
        """Runs a verb as `ask` does, and also returns its resolved inputs and its notices."""
        with collected_notices() as notices:
            call = self._call(verb, models, own).changed(lambda c: change(self._with_peers(c)))
            return run(call, listener := _InputsListener(call.given)), listener.seen[0], notices

    def _call(self, verb: str, models: Any, own: Mapping[str, Any]) -> Call:
        names = ("threshold", "top", "per", "ci_method", "cluster")
        usual = self.shared | {name: getattr(self.settings, name) for name in names}
        usual |= {"by": None, "ci": self.confidence, self.role: models}
        if self.thresholds is not None:
            usual["threshold"] = self.thresholds
        known = declared(verbs.VERBS[verb])
        if "per" not in known:  # The verb takes no budget, so a `top` of its own is not ours.
            del usual["top"]
        taken = {name: value for name, value in usual.items() if name in known}
        return verbs.prepare(verb, self.source, **taken | dict(own))

    def _with_peers(self, call: Call) -> Call:
        return call if call.needs == "columns" else replace(call, peers=self.peers)


@dataclass(frozen=True)
class _InputsListener(Notices):
    seen: list[Inputs] = field(default_factory=list)

    def finished(self, inputs: Inputs, result: Result) -> None:
        self.seen.append(inputs)
        super().finished(inputs, result)


@dataclass(frozen=True)
class _Prefixed(Planner):
    """Plans a verb with private names for its figures, and with no column for a period."""

    verb: Planner

    @property
    def needs_probe(self) -> bool:
        return self.verb.needs_probe

    def settled(self, inputs: Inputs, probe: Probe) -> tuple[Planner, Inputs]:
        verb, inputs = self.verb.settled(inputs, probe)
        return _Prefixed(verb), inputs

    def observe(self, inputs: Inputs) -> Relation:
        return self.verb.observe(inputs)

    def plan(self, inputs: Inputs, rows: Relation) -> Plan:
        plan = self.verb.plan(inputs, rows)
        outputs = [output._replace(name=PRIVATE + output.name) for output in plan.outputs]
        return replace(plan, outputs=outputs, leading=())
