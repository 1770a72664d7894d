"""A call of a verb. Its arguments are checked, and then resolved against the source's columns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import sqlglot
from sqlglot import exp

from sqleval import limits
from sqleval.arguments import Grouping, Key, Name, Raw, as_list, is_by_class, one_of
from sqleval.errors import Error
from sqleval.groupings import Bins, Every
from sqleval.planning.inputs import labels
from sqleval.planning.inputs.columns import (
    FLOATS,
    LISTS,
    PEER,
    TALLY_COLUMNS,
    TALLY_WEIGHT,
    Column,
    Inputs,
    Kind,
)
from sqleval.planning.inputs.models import Indicators, Item, ScoredClasses, Scores, Tag
from sqleval.planning.plan import Output, Plan, Planner
from sqleval.planning.settings import Settings
from sqleval.planning.sweeps.strategies import Strategy

# What a verb reads beside the label.
Needs = Literal[
    "score",  # scores, and not predicted classes
    "either",  # scores or predicted classes
    "baseline",  # several models, of which the first is the baseline
    "paired",  # several models, each of which is also set against the first
    "classes",  # predicted classes or a score for each class, of any number of classes
    "columns",  # no label, and any columns, which are passed as `score` and read as models are
    "nothing",  # no model
]
IF_MODELS = "If these are models, pass them as a frame of arrays, or as a list of column names."


@dataclass(frozen=True, eq=False)
class Call:
    """What a verb returns: the source, the columns to read from it, and the planner."""

    source: Any
    shared: Mapping[str, Any]  # the arguments that verbs share, such as label and by
    planner: Planner
    needs: Needs = "either"
    numbers: Mapping[str, Any] = field(default_factory=dict)  # the verb's own columns, by argument
    splits: Sequence[Any] = ()  # the verb's own group columns, such as the period

    _: KW_ONLY
    needs_label: bool = True  # Some metrics, such as flagged_rate, need none.
    settings: Settings = field(default_factory=Settings)  # Its cluster and per name columns too.
    thresholds: Sequence[float] = ()  # one for each model, if they do not share one
    shows_models: bool = True  # If this is false, a list of models adds no column `model`.
    probabilities: str | None = None  # If this is set, a score outside [0, 1] raises it.
    # Gives another call to run if this one raises. It gets None where no audit can run first.
    fallback: Callable[[Error | None], "Call | None"] = lambda error: None

    # A verb does not set the rest. The code that prepares and runs its call does.
    given: Mapping[str, Any] = field(default_factory=dict)  # the verb, and its arguments as passed
    scored_classes: ScoredClasses = field(default_factory=ScoredClasses)
    peers: Sequence[Name | Item | Tag] = ()  # A case is missing unless all these models score it.
    change: Callable[["Call"], "Call"] = lambda call: call  # See `changed`.
    strategy: Strategy | None = None  # This overrides the engine's choice.

    def __post_init__(self) -> None:
        if self.needs not in ("columns", "nothing"):
            self._check_models()
        self._check_options()
        self._check_column_names()
        limits.check("score columns", len(self._all_models))

    def instead(self, error: Error | None) -> "Call | None":
        """Returns the fallback for this error, as the same call of the same verb."""
        other = self.fallback(error)
        return other and replace(other, given=self.given, strategy=self.strategy)

    def changed(self, change: Callable[["Call"], "Call"]) -> "Call":
        """Applies a chart's or a report's change, and keeps it in case the call is made again."""
        return replace(change(self), change=change)

    def _check_options(self) -> None:
        one_of("match_case", self.shared.get("match_case"), [None, True, False])
        if one_of("logits", self.logits, [None, True, False]) and self.has_predictions:
            raise Error("logits applies to a score, and prediction holds classes. Pass score.")
        if self.ranks_unscored and (self.has_predictions or self.needs == "classes"):
            raise Error('unscored="last" ranks one score, and here a class is predicted. Drop it.')
        where = self.shared.get("where")
        if where is not None and not (isinstance(self.where, str) and self.where.strip()):
            raise Error(f'where takes a SQL condition as text, such as "week > 3", not {where!r}.')

    def _check_column_names(self) -> None:
        arguments: dict[str, Any] = {role: _parts(name) for role, name in self.named.items()}
        arguments |= {
            "score": self.models,
            "by": self.by,
            "A group column": [*self.splits, *self.settings.per],
        }
        for argument, names in arguments.items():
            takes_keys = argument in ("by", "cluster", "A group column") or self.needs == "columns"
            for name in names:
                if takes_keys or isinstance(name, Item | Tag | Scores):
                    name = _source(name)
                if not isinstance(name, str | Raw):
                    kind = type(name).__name__
                    are_values = len(names) > 1 or hasattr(name, "__len__")
                    advice = " To pass the values themselves, leave the source out." * are_values
                    raise Error(f"{argument} takes a column name or raw() SQL, not {kind}.{advice}")

    def _check_models(self) -> None:
        if self.shared.get("label") is None and self.needs_label:
            raise Error('Name the column with the true outcome, as in label="outcome".')
        if self.has_predictions and self.shared.get("score") is not None:
            raise Error("Give score or prediction, not both.")
        if self.has_predictions and self.needs == "score":
            raise Error("Thresholds need scores, and prediction holds classes. Pass score.")
        if not self._all_models:
            raise Error(
                'Name the column of scores, as in score="risk", or of classes, as prediction.'
            )
        if self.lower and self.has_predictions:
            raise Error(
                'direction="lower" applies to a score, and prediction holds classes. Drop it.'
            )
        if self.has_baseline and not (len(self._listed_models) > 1 and self.names_models):
            what = "compare" if self.needs == "baseline" else "difference()"
            if self.per_class:
                raise Error(
                    f"{what} needs two or more models. A mapping or a matrix is one model's class "
                    f"scores. {IF_MODELS}"
                )
            if isinstance(self._models_argument, Scores) or self.classes:
                raise Error(
                    f"{what} needs two or more models. A matrix, or a list of columns beside "
                    "classes, is one model's class scores."
                )
            raise Error(f'{what} needs two or more models, as in score=["old", "new"].')

    @property
    def has_baseline(self) -> bool:
        return self.needs in ("baseline", "paired")

    @property
    def has_predictions(self) -> bool:
        """Whether the models are columns of predicted classes, and not of scores."""
        return self.shared.get("prediction") is not None

    @property
    def lower(self) -> bool:
        direction = self.shared.get("direction") or "higher"
        return one_of("direction", direction, ["higher", "lower"]) == "lower"

    @property
    def ranks_unscored(self) -> bool:
        return one_of("unscored", self.shared.get("unscored") or "drop", ["drop", "last"]) == "last"

    @property
    def logits(self) -> bool | None:
        return self.shared.get("logits")

    @property
    def _models_argument(self) -> Any:
        return self.shared.get("prediction" if self.has_predictions else "score")

    @property
    def per_class(self) -> bool:
        """Whether the call has one model, as {class: column}."""
        return isinstance(self._models_argument, Mapping)

    @property
    def names_models(self) -> bool:
        """Whether the models come as a list, whose results are told apart by a column `model`."""
        return not isinstance(self._models_argument, Mapping | str | Raw | Scores | None)

    @cached_property
    def _all_models(self) -> list[Any]:
        return [
            name
            for model in self._listed_models
            for name in (model.values() if isinstance(model, Mapping) else [model])
        ]

    @property
    def _listed_models(self) -> list[Any]:
        return [self._models_argument] if self.per_class else as_list(self._models_argument)

    @property
    def models(self) -> list[Name]:
        """The models' columns, without the baseline's."""
        return self._all_models[1:] if self.needs == "baseline" else self._all_models

    @cached_property
    def by(self) -> list[Key]:
        return as_list(self.shared.get("by"))

    @property
    def named(self) -> dict[str, Key]:
        """The columns that have a role of their own, such as the label, by that role."""
        columns = {role: self.shared.get(role) for role in ("label", "weight", "count")}
        columns |= {"cluster": self.settings.cluster, **self.numbers}
        columns |= {f"{PEER}_{i}": key for i, key in enumerate(self.peers, 1)}
        named = {role: name for role, name in columns.items() if name is not None}
        if self.has_baseline:
            named["baseline"] = self._all_models[0]
        return named

    @property
    def where(self) -> str | None:
        where = self.shared.get("where")
        return where.sql if isinstance(where, Raw) else where

    @property
    def _all_keys(self) -> list[Key]:
        return [*self.named.values(), *self.models, *self.by, *self.splits, *self.settings.per]

    @property
    def columns(self) -> list[Name]:
        return [_source(part) for key in self._all_keys for part in _parts(key)]

    @property
    def times(self) -> dict[str, str]:
        """The columns that are cut into periods, each with SQL that reads it as the cut does."""
        cut = (key for key in self._all_keys if isinstance(key, Every))
        return {
            key.column: f"date_trunc('{key.unit}', cast({_quoted(key.column)} as timestamp))"
            for key in cut
            if isinstance(key.column, str)
        }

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
        named = [
            name for model in self._listed_models if isinstance(model, Mapping) for name in model
        ]
        named += self.scored_classes.against_rest or [
            *as_list(self.shared.get("classes")),
            self.shared.get("positive"),
        ]
        return [labels.plain(value) for value in named if value is not None]

    @property
    def tags(self) -> tuple[labels.Class, ...]:
        """The tags of which a case may have any number, once the source has been looked at."""
        label = self.shared.get("label")
        return label.classes if isinstance(label, Indicators) and not label.is_one_hot else ()

    @property
    def may_read_a_tally(self) -> bool:
        """Whether it has no `count`, and reads a column that is named as a tally's scores are."""
        names = [name for name in map(_source, self._all_models) if isinstance(name, str)]
        return "count" not in self.named and "score" in (name.strip().lower() for name in names)

    @property
    def roles(self) -> dict[str, Any]:
        """The role of each column, which says how a text file's cells are typed."""
        roles: dict[Any, str] = dict.fromkeys(self.mentioned, "any")
        if "count" in self.named:
            roles[TALLY_WEIGHT] = "any"
        elif self.may_read_a_tally:
            roles |= dict.fromkeys(TALLY_COLUMNS, "any")
        keys = [*self.by, *self.splits, *self.settings.per, self.settings.cluster]
        roles |= dict.fromkeys(map(_source, [*self._all_models, *self.peers]), "value")
        roles |= dict.fromkeys(map(_source, keys), "key")
        models = [] if self.needs == "columns" else [*self._all_models, *self.peers]
        roles |= dict.fromkeys([*_parts(self.named.get("label")), *models], "label")
        numbers = [self.named.get("weight"), self.named.get("count"), *self.numbers.values()]
        numbers += [key.column for key in self._all_keys if isinstance(key, Bins)]
        roles |= dict.fromkeys(numbers if self.has_predictions else [*numbers, *models], "number")
        return {name: role for name, role in roles.items() if isinstance(name, str)}

    def resolve(
        self, table: str, column: Callable[[Name], Column], known: Sequence[str] = ()
    ) -> Inputs:
        """Looks up each column that the call names, and returns the planner's inputs.

        `column` finds one by name. `known` lists the source's columns, if they can be seen.
        """

        def find(key: Any) -> Column:
            if isinstance(key, Indicators):
                return _made_from(key, tuple(map(find, key.columns)))
            if isinstance(key, Scores):
                first, *others = map(find, key.columns)
                if (tags or len(others) > 1) and any(other.kind != first.kind for other in others):
                    raise Error("The classes' columns of scores differ in type. Give them one.")
                stored = first.stored or first.name
                return replace(first, name=key.name, stored=stored, others=tuple(others))
            if isinstance(key, Grouping):
                return replace(find(key.column), grouping=key)
            found = column(_source(key))
            if isinstance(key, Item):
                kind = found.kind and LISTS.get(found.kind, "float")
                return replace(found, kind=kind, part=key)
            if isinstance(key, Tag):
                return replace(found, kind="int", part=key)
            return found

        if is_by_class(self.given.get("threshold")):  # No classes were found to give them to.
            raise Error(
                "A threshold for each class needs tags, or scores of three or more classes. "
                'Pass one number, such as best["threshold"].item().'
            )
        named, tags = self.named, self.tags
        if "count" in named and TALLY_WEIGHT in known:
            named.setdefault("weight", TALLY_WEIGHT)
        columns = {role: find(name) for role, name in named.items()}
        models = list(map(find, self.models))
        if self.logits:
            models = list(map(_widened, models))
            if "baseline" in columns:
                columns["baseline"] = _widened(columns["baseline"])
        if self.thresholds:
            both = zip([columns["baseline"], *models], self.thresholds, strict=True)
            columns["baseline"], *models = (replace(model, threshold=at) for model, at in both)
        reads_classes = "label" in named or self.has_predictions
        return Inputs(
            table,
            tuple(columns.items()),
            scores=() if self.has_predictions else tuple(models),
            predictions=tuple(models) if self.has_predictions else (),
            by=tuple(map(find, self.by)),
            splits=tuple(map(find, self.splits)),
            per=tuple(map(find, self.settings.per)),
            where=self.where,
            positive=labels.plain(self.shared.get("positive")) if reads_classes else None,
            lower=self.lower,
            match_case=self.shared.get("match_case"),
            weighted="weight" in named,
            classes=self.scored_classes.against_rest,
            tags=tags,
            only=self.scored_classes.only,
            logits=None if self.logits is None else bool(self.logits),
            negatives=self.scored_classes.negatives,
            ranks_unscored=self.ranks_unscored,
            has_label="label" in named,
        )

    def outputs(self, inputs: Inputs, plan: Plan, same: Callable[[str], str] = str) -> list[Output]:
        """Returns every column of the result. Two names collide if `same` maps them to one."""
        outputs = [Output(inputs.columns[k].title, k, "key", role="group") for k in inputs.keys]
        if inputs.has_class_key:
            outputs[-1] = outputs[-1]._replace(role="class")
        outputs += plan.leading
        if self.names_models and self.shows_models:
            title = "column" if self.needs == "columns" else "model"
            outputs.append(Output(title, "model", "model", role="model"))
        outputs += [output for output in plan.outputs if output.when is not False]
        seen: set[str] = set()
        for name, *_ in outputs:
            if same(name) in seen:
                raise Error(
                    f'The result would have two columns called "{name}". Rename the column, '
                    f"as in raw('\"{name}\" as segment'), or the metric, or name it only once."
                )
            seen.add(same(name))
        return outputs


def _widened(logit: Column) -> Column:
    """The probability of a narrow logit is a double, so a threshold must not be narrowed for it."""
    return replace(logit, kind="float") if logit.kind in FLOATS else logit


def _made_from(key: Indicators, indicators: tuple[Column, ...]) -> Column:
    """Returns the column as planners see it: 0 or 1 for a tag, or the name of a one-hot class."""
    first, one_hot = indicators[0], key.classes if key.is_one_hot else ()
    kind: Kind = "int" if all(isinstance(each, int) for each in one_hot) else "text"
    stored = first.stored or first.name
    return replace(
        first, name=key.name, kind=kind, stored=stored, indicators=indicators, one_hot=one_hot
    )


def _parts(key: Any) -> Sequence[Any]:
    """Returns a label's or a model's column for each class, or else the one column that it is."""
    return key.columns if isinstance(key, Scores) else [key]


def _source(key: Any) -> Any:
    """Returns the column of the source that a key or a model is read from."""
    key = _parts(key)[0]
    return _source(key.column) if isinstance(key, Grouping | Item | Tag) else key


def _quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("duckdb")


def _mentioned(text: str) -> list[str]:
    """Returns the columns that a piece of SQL may name. The engine reports any that are absent."""
    try:
        columns = sqlglot.parse_one(text, read="duckdb").find_all(exp.Column)
    except sqlglot.errors.SqlglotError:
        # It may be a warehouse's own dialect, so any word may be a column.
        return ["".join(word) for word in re.findall(r'"([^"]+)"|`([^`]+)`|(\w+)', text)]
    return [key.parts[0].name for key in columns]
