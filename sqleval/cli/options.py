"""Command-line options, derived from the verbs' own annotated arguments."""

import os
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from sqleval.arguments import RUN_OPTIONS, Argument, Raw, Shared, declared, raw
from sqleval.engines.sources import is_file

FLAGS = {
    "con": ["--db"],
    "metrics": ["--metrics", "--metric", "-m"],
    "match_case": ["--match-case/--no-match-case"],
}
PANELS = dict.fromkeys(Shared.__annotations__, "Columns") | dict.fromkeys(
    RUN_OPTIONS, "Source and engine"
)


def parameter(name: str, kind: Any, declaration: Any, default: Any = None) -> Parameter:
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declaration]
    )


def source(required: bool = True) -> Parameter:
    help = "A file, glob or folder; - for standard input; with --db, a table."
    argument = typer.Argument(help=help, metavar="SOURCE...", show_default=False)
    return parameter("source", list[str] | None, argument, Parameter.empty if required else None)


def of(function: Callable[..., Any], without: Iterable[str] = ()) -> list[Parameter]:
    """An option for each argument but the source."""
    known = declared(function)
    options = [_option(each) for name, each in known.items() if name not in ("source", *without)]
    if "approximate" in known:  # a flag cannot also take a number
        digits = typer.Option(help="Approximate on a coarser grid: 2 to 4 significant digits.")
        options.append(parameter("digits", int | None, digits))
    return options


def _option(argument: Argument) -> Parameter:
    name, types, help = argument.name, argument.types, argument.help
    kind = types[0] if types in ([float], [int], [bool], [bool, int]) else str
    if argument.is_list:
        kind, help = list[str], f"{help} Repeatable."
    if name == "con":
        help += " Default: $SQLEVAL_DB."
    option = typer.Option(
        *FLAGS.get(name, ["--" + name.replace("_", "-")]),
        help=help,
        metavar="COLUMN" if argument.is_column and float not in types else None,
        rich_help_panel=PANELS.get(name),
        show_default=False,
    )
    return parameter(name, kind | None, option)


def summary(function: Callable[..., Any]) -> str:
    """The rest of a docstring is about Python."""
    return (function.__doc__ or "").partition("\n\n")[0]


def columns(function: Callable[..., Any]) -> set[str]:
    """The arguments that may be sql: text."""
    return {"source", *(name for name, each in declared(function).items() if each.is_column)}


def signed(function: Callable[..., None], parameters: Iterable[Parameter]) -> Callable[..., None]:
    """Gives a function of **options the signature that Typer reads."""
    parameters = list(parameters)
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def arguments(function: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as the Python function takes them."""
    verb, sql_allowed = function.__name__, columns(function)
    given = {name: value for name, value in options.items() if value is not None and value != []}
    if "digits" in given:
        given["approximate"] = given.pop("digits")
    for name, value in given.items():
        if name == "metrics":
            value = [
                part for item in value for part in ([item] if "=" in item else item.split(","))
            ]
        elif name == "top" and verb != "gains":
            value = _number(value)
        elif name == "threshold" and verb == "compare":
            value = [_number(part) for item in value for part in item.split(",")]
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
        elif name in sql_allowed:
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
