"""Command-line options, derived from the verbs' own annotated arguments."""

import os
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, Required, get_args, get_origin, get_type_hints

import typer

from sqleval.arguments import Raw, Shared, raw
from sqleval.engines.sources import is_file

LISTS = {
    "score",
    "prediction",
    "by",
    "over",
    "metrics",
    "thresholds",
    "top",
    "subject_to",
    "require",
}
COLUMNS = {
    "label",
    "score",
    "prediction",
    "by",
    "over",
    "fold",
    "count",
    "weight",
    "cost_fp",
    "cost_fn",
}
FLAGS = {
    "con": ["--db"],
    "metrics": ["--metrics", "--metric", "-m"],
    "match_case": ["--match-case/--no-match-case"],
}
PANELS = {
    "Columns": (
        "label",
        "score",
        "prediction",
        "by",
        "positive",
        "match_case",
        "direction",
        "count",
        "weight",
        "where",
    ),
    "Source and engine": tuple(Shared.__annotations__),
}


def parameter(name: str, kind: Any, declaration: Any, default: Any = None) -> Parameter:
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declaration]
    )


def source(required: bool = True) -> Parameter:
    help = "A file, glob or folder; - for standard input; with --db, a table."
    argument = typer.Argument(help=help, metavar="SOURCE...", show_default=False)
    return parameter("source", list[str] | None, argument, Parameter.empty if required else None)


def of(function: Callable[..., Any]) -> list[Parameter]:
    """An option for each shared argument, and for each of the function's own that has a note."""
    own = signature(function).parameters
    hints = get_type_hints(function, include_extras=True, localns={"pl": None})
    hints = get_type_hints(Shared, include_extras=True) | hints
    options = [
        _option(name, hint, own[name].default if name in own else None)
        for name, hint in hints.items()
        if get_origin(hint) is Annotated
    ]
    if "approximate" in own:  # a flag cannot also take a number
        digits = typer.Option(help="Approximate on a coarser grid: 2 to 4 significant digits.")
        options.append(parameter("digits", int | None, digits))
    return options


def _option(name: str, hint: Any, default: Any) -> Parameter:
    kind, *_, help = get_args(hint)
    kind = get_args(kind)[0] if get_origin(kind) is Required else kind
    kinds = (
        [kind]
        if get_origin(kind) is Literal
        else [k for k in get_args(kind) or [kind] if k is not type(None)]
    )
    if len(kinds) == 1 and get_origin(kinds[0]) is Literal:
        help += " One of: " + ", ".join(str(value).lower() for value in get_args(kinds[0])) + "."
    simple = kinds[0] if kinds in ([float], [int], [bool], [bool, int]) else str
    flag = "--" + name.replace("_", "-")
    option = typer.Option(
        *FLAGS.get(name, [flag]),
        help=help + " Repeatable." * (name in LISTS) + f" Default: {default}." * bool(default),
        metavar="COLUMN" if name in COLUMNS and not name.startswith("cost") else None,
        rich_help_panel=next((panel for panel, names in PANELS.items() if name in names), None),
        show_default=False,
    )
    return parameter(name, (list[str] if name in LISTS else simple) | None, option)


def signed(function: Callable[..., None], parameters: Iterable[Parameter]) -> Callable[..., None]:
    """Gives a function of **options the signature that Typer reads."""
    parameters = list(parameters)
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {found.name: found.annotation for found in parameters}
    return function


def arguments(verb: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as the Python function takes them."""
    given = {name: value for name, value in options.items() if value is not None and value != []}
    if "digits" in given:
        given["approximate"] = given.pop("digits")
    for name, value in given.items():
        if name == "metrics":
            value = [
                part for item in value for part in ([item] if "=" in item else item.split(","))
            ]
        elif name in ("thresholds", "top"):
            value = [_number(part) for item in value for part in item.split(",")]
            # A lone 101 is a number of steps; write 101.0 for a threshold there.
            if (
                name == "thresholds"
                and len(value) == 1
                and not isinstance(value[0], float)
                and value[0] not in (0, 1)
            ):
                value = value[0]
        elif name in ("cost_fp", "cost_fn"):
            value = with_sql(_number(str(value)))
        elif (
            name == "score"
            and verb in ("evaluate_multiclass", "confusion")
            and all("=" in v and not v.startswith("sql:") for v in value)
        ):
            value = {
                key: with_sql(column) for key, column in (item.split("=", 1) for item in value)
            }
        elif name == "score" and verb == "evaluate_multiclass":
            value = {item: item for item in value}
        elif name in COLUMNS or name == "source":
            value = with_sql(value)
            value = value[0] if isinstance(value, list) and len(value) == 1 else value
        elif name == "average" and value.lower() == "none":
            value = None
        given[name] = value
    return given


def with_database(arguments: dict[str, Any]) -> dict[str, Any]:
    """Adds the database in SQLEVAL_DB, unless one is named or the source is a file."""
    url, source = os.environ.get("SQLEVAL_DB"), arguments.get("source")
    is_table = isinstance(source, Raw) or (
        isinstance(source, str)
        and source != "-"
        and not is_file(source)
        and not os.path.isfile(source)
    )
    return {"con": url} | arguments if url and is_table else arguments


def with_sql(value: Any) -> Any:
    """Text that starts with sql: is raw(), in a list too."""
    if isinstance(value, list):
        return [with_sql(item) for item in value]
    is_sql = isinstance(value, str) and value.startswith("sql:")
    return raw(value.removeprefix("sql:")) if is_sql else value


def _number(text: str) -> Any:
    try:
        return (
            float(text[:-1]) / 100
            if text.endswith("%")
            else int(text)
            if text.isdigit()
            else float(text)
        )
    except ValueError:
        return text
