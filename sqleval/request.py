"""A call's shared arguments, checked, and then resolved against the columns of its source."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sqlglot
from sqlglot import exp

from sqleval import labels, limits
from sqleval.arguments import Name, Raw, as_list, one_of
from sqleval.data import TALLY_WEIGHT, Column, Data
from sqleval.errors import Error
from sqleval.plan import Job, Output, Plan


class Request:
    def __init__(self, job: Job) -> None:
        self.job, shared = job, job.shared
        score, prediction = shared.get("score"), shared.get("prediction")
        if shared.get("label") is None:
            raise Error('Name the column with the true outcome, as in label="outcome".')
        if score is not None and prediction is not None:
            raise Error("Give score or prediction, not both.")
        if job.needs == "score" and prediction is not None:
            raise Error("Thresholds need scores, and prediction holds classes. Pass score.")
        self.hard = prediction is not None
        given: Any = prediction if self.hard else score
        self.per_class = isinstance(given, Mapping)
        if self.per_class and (self.hard or job.needs != "classes"):
            raise Error(
                "A column per class is for evaluate_multiclass. Here, pass a column or a list."
            )
        self.models: list[Name] = as_list(given.values() if self.per_class else given)
        if not self.models:
            raise Error(
                'Name the column of scores, as in score="risk", or of classes, as prediction.'
            )
        limits.check("score columns", len(self.models))
        self.names_models = not self.per_class and not isinstance(given, str | Raw)

        self.lower = (
            one_of("direction", shared.get("direction") or "higher", ["higher", "lower"]) == "lower"
        )
        if self.lower and self.hard:
            raise Error(
                'direction="lower" applies to a score, and prediction holds classes. Drop it.'
            )
        self.match_case = one_of("match_case", shared.get("match_case"), [None, True, False])
        self.by: list[Name] = as_list(shared.get("by"))
        amounts = {"weight": shared.get("weight"), "count": shared.get("count")}
        self.numbers = {name: found for name, found in amounts.items() if found is not None} | dict(
            job.numbers
        )
        self.others = self.numbers | dict(job.keys)
        if job.needs == "baseline":
            if len(self.models) < 2:
                raise Error('compare needs two or more models, as in score=["old", "new"].')
            self.others["baseline"] = self.models.pop(0)
        where = shared.get("where")
        self.where = where.sql if isinstance(where, Raw) else where
        if where is not None and not (isinstance(self.where, str) and self.where.strip()):
            raise Error(f'where takes a SQL condition as text, such as "week > 3", not {where!r}.')

        named = {"label": [shared["label"]], "score": self.models, "by": self.by}
        named |= {name.split("_0")[0]: [found] for name, found in self.others.items()}
        self.columns: list[Name] = [found for group in named.values() for found in group]
        for argument, group in named.items():
            for found in group:
                if not isinstance(found, str | Raw):
                    raise Error(
                        f"{argument} takes a column name or raw() SQL, not {type(found).__name__}."
                    )

    @property
    def sql(self) -> list[str]:
        """Every piece of the user's own SQL, but for the source."""
        return [c.parts[0] for c in self.columns if isinstance(c, Raw)] + as_list(self.where)

    @property
    def mentioned(self) -> list[str]:
        """The columns that the user's SQL may name, as it spells them."""
        return [name for text in self.sql for name in _mentioned(text)]

    @property
    def classes(self) -> list[Any]:
        """The label values that the call names."""
        scores = self.job.shared.get("score")
        named = list(scores) if isinstance(scores, Mapping) else [self.job.shared.get("positive")]
        return [labels.plain(value) for value in named if value is not None]

    @property
    def roles(self) -> dict[str, Any]:
        """What each column is for, which says how a text file's cells are typed."""
        guesses = [*self.models, *as_list(self.others.get("baseline"))]
        roles: dict[Any, str] = dict.fromkeys(self.mentioned, "any")
        if "count" in self.numbers:
            roles[TALLY_WEIGHT] = "any"
        roles |= dict.fromkeys([*self.by, *self.job.keys.values()], "key")
        roles |= dict.fromkeys([self.job.shared["label"], *guesses], "label")
        roles |= dict.fromkeys([*self.numbers.values(), *guesses * (not self.hard)], "number")
        return {name: role for name, role in roles.items() if isinstance(name, str)}

    def resolve(
        self, table: str, find: Callable[[Name], Column], known: Sequence[str] = ()
    ) -> Data:
        others = dict(self.others)
        if "count" in others and TALLY_WEIGHT in known:
            others.setdefault("weight", TALLY_WEIGHT)
        models = tuple(map(find, self.models))
        return Data(
            table,
            find(self.job.shared["label"]),
            () if self.hard else models,
            models if self.hard else (),
            tuple(map(find, self.by)),
            tuple((name, find(found)) for name, found in others.items()),
            self.where,
            labels.plain(self.job.shared.get("positive")),
            self.lower,
            self.match_case,
        )

    def batches(self, data: Data, apart: bool) -> list[Data]:
        """The models in runs that can share a query: those of one type, or each one `apart`."""
        if self.per_class:
            return [data]
        runs: list[list[Column]] = []
        for model in data.predictions or data.scores:
            if apart or not runs or runs[-1][0].kind != model.kind:
                runs.append([])
            runs[-1].append(model)
        field = "predictions" if self.hard else "scores"
        return [replace(data, **{field: tuple(run)}) for run in runs]  # type: ignore[arg-type]

    def plan(self, data: Data) -> Plan:
        return _planned(self.job.build, data, self.job.options)

    def outputs(self, data: Data, plan: Plan, same: Callable[[str], str] = str) -> list[Output]:
        """Every column of the result. `same` maps the names that would collide to one."""
        outputs: list[Output] = [
            (found.name, key, "key") for key, found in zip(data.keys, data.by, strict=True)
        ]
        if self.names_models:
            outputs.append(("model", "model_name", "text"))
        outputs += plan.outputs
        seen = ["p_value"] * bool(plan.finish)
        for name, _, _ in outputs:
            if same(name) in seen:
                raise Error(
                    f'The result would have two columns called "{name}". Rename the group column, '
                    f"as in by=raw('\"{name}\" as segment'), or the metric, or name it only once."
                )
            seen.append(same(name))
        return outputs


@lru_cache(maxsize=128)
def _planned(build: Callable[..., Plan], data: Data, options: tuple[Any, ...]) -> Plan:
    return build(data, *options)


def _mentioned(text: str) -> list[str]:
    """The columns that a piece of SQL may name. The engine reports SQL that is wrong."""
    try:
        return [
            found.parts[0].name
            for found in sqlglot.parse_one(text, read="duckdb").find_all(exp.Column)
        ]
    except sqlglot.errors.SqlglotError as error:
        raise Error(f"Cannot read the SQL {text!r}: {str(error).splitlines()[0]}") from None
