"""--labels and --model: every command can read tables as warehouses hold them."""

from inspect import Parameter
from typing import Any

import typer

from sqleval.arguments import as_list, declared
from sqleval.cli.options import parameter, with_sql
from sqleval.errors import Error
from sqleval.verbs import VERBS

OF_LABELS = {
    "labels": "File or table of outcomes, which holds the --label column.",
    "on": "Key column that both have, or a=b if the outcomes call it b. Repeatable.",
    "absent": "The label of a prediction with no outcome. By default it has none.",
    "time": "Column: when each prediction was made.",
    "outcome_time": "Column of the outcomes: when each one happened.",
    "within": "The label is the first outcome this soon after the prediction, such as 30d.",
    "wait": "How long an outcome may take, such as 90d. More recent rows are left out.",
    "as_of": "When the outcomes were gathered, such as 2026-06-01. Default: now.",
}
OF_MODELS = {
    "model": "Column that says which model's --score a row holds.",
    "models": "The values of --model to take. The first gives the rows. Repeatable.",
    "model_on": "Column that says which case a row is of. Repeatable.",
}
PANELS = {"Labels that arrive later": OF_LABELS, "Models in long form": OF_MODELS}
LISTS = ("on", "models", "model_on")


def options(verb: str = "") -> list[Parameter]:
    """Returns the options of the joins. Only a verb that reads labels can join those.

    A verb that has an option of the same name, as check has --as-of, shares it with the join.
    """
    taken = declared(VERBS[verb]) if verb else {}
    if verb and "label" not in taken:
        return []
    return [
        parameter(
            name,
            list[str] | None if name in LISTS else str | None,
            typer.Option(help=help, rich_help_panel=panel, show_default=False),
        )
        for panel, helps in PANELS.items()
        for name, help in helps.items()
        if name not in taken
    ]


def joined(arguments: dict[str, Any], **run_options: Any) -> dict[str, Any]:
    """Returns a verb's arguments, with the joins that they ask for as their source."""
    return _with_labels(_with_models(arguments, run_options), run_options)


def _split(values: Any) -> list[Any]:
    """Reads a repeatable option, in which a,b stands for two values."""
    texts = (value.split(",") if isinstance(value, str) else [value] for value in as_list(values))
    return [part.strip() if isinstance(part, str) else part for parts in texts for part in parts]


def _with_models(arguments: dict[str, Any], run_options: dict[str, Any]) -> dict[str, Any]:
    """Joins the models. The verb then takes their columns in place of the one that was named."""
    if arguments.keys().isdisjoint(OF_MODELS):
        return arguments
    role = "prediction" if "prediction" in arguments else "score"
    if not arguments.keys() >= OF_MODELS.keys() or not isinstance(arguments.get(role), str):
        raise Error(
            "To read models in long form, give all of --model COLUMN, --models A,B and "
            "--model-on KEY, and one --score COLUMN."
        )
    from sqleval.api.joins import join_models

    source = join_models(
        arguments["source"],
        model=arguments["model"],
        models=_split(arguments["models"]),
        on=_split(arguments["model_on"]),
        score=arguments[role],
        **run_options,
    )
    rest = {name: value for name, value in arguments.items() if name not in OF_MODELS}
    return rest | {"source": source, role: list(source.models)}


def _with_labels(arguments: dict[str, Any], run_options: dict[str, Any]) -> dict[str, Any]:
    of_join = {name: arguments[name] for name in OF_LABELS if name in arguments}
    measures_age = "max_age" in arguments
    if measures_age and of_join.keys().isdisjoint(["wait", "within"]):
        of_join.pop("as_of", None)
    if not of_join:
        return arguments
    if not of_join.keys() >= {"labels", "on"} or "label" not in arguments:
        raise Error("To join outcomes, give all of --labels SOURCE, --on KEY and --label COLUMN.")
    from sqleval.api.joins import join_labels

    if not isinstance(of_join["on"], dict):  # A file of checks may hold a mapping.
        pairs = (str(key).partition("=") for key in _split(of_join["on"]))
        of_join["on"] = {ours.strip(): (theirs or ours).strip() for ours, _, theirs in pairs}
    outcomes, label = with_sql(of_join.pop("labels")), arguments["label"]
    source = join_labels(arguments["source"], outcomes, label=label, **of_join, **run_options)
    rest = {name: value for name, value in arguments.items() if name not in OF_LABELS}
    if measures_age:
        rest["as_of"] = arguments.get("as_of")
    return rest | {"source": source, "label": source.name}
