"""Command-line options, derived from the verbs' own annotated arguments."""

import os
import re
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from sqleval.arguments import RUN_OPTIONS, Argument, Raw, Shared, as_list, declared, raw, title
from sqleval.engines.sources import is_file
from sqleval.groupings import Unit, bins, every
from sqleval.verbs.traits import traits_of

FLAGS = {
    "con": ["--db"],
    "metrics": ["--metrics", "--metric", "-m"],
    "match_case": ["--match-case/--no-match-case"],
    "logits": ["--logits/--no-logits"],
}
PANELS = dict.fromkeys(Shared.__annotations__, "Rows and classes") | dict.fromkeys(
    RUN_OPTIONS, "Source and engine"
)
FIRST = ("label", "score", "prediction", "by")
METAVARS = {
    "metrics": "NAME",
    "metric": "NAME",
    "maximize": "NAME",
    "minimize": "NAME",
    "where": "SQL",
    "con": "URL",
    "storage_options": "KEY=VALUE",
    **dict.fromkeys(["require", "subject_to"], "RULE"),
    **dict.fromkeys(["positive", "reference", "current", "classes"], "VALUE"),
    **dict.fromkeys(["threshold", "thresholds", "top", "edges"], "NUMBER"),
    **dict.fromkeys(["cost_fp", "cost_fn"], "COST"),
}


def parameter(name: str, kind: Any, declaration: Any, default: Any = None) -> Parameter:
    if getattr(declaration, "metavar", "") is None:  # Typer would show Python's type.
        words = {int: "NUMBER", float: "NUMBER", Path: "FILE"}
        declaration.metavar = next(
            (words[t] for t in (kind, *get_args(kind)) if t in words), "TEXT"
        )
    return Parameter(
        name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, declaration]
    )


def source(required: bool = True) -> Parameter:
    help = "A file, glob, folder or URL; - for standard input; with --db, a table."
    argument = typer.Argument(help=help, metavar="SOURCE...", show_default=False)
    return parameter("source", list[str] | None, argument, Parameter.empty if required else None)


def of(function: Callable[..., Any], without: Iterable[str] = ()) -> list[Parameter]:
    """Returns an option for each of a function's arguments, other than the source."""
    known = declared(function)
    refused = traits_of(function).refuses
    taken = [each for name, each in known.items() if name not in ("source", *without)]
    options = [_option(each, each.name in refused) for each in taken]
    if "approximate" in known:  # A flag cannot also take a number.
        digits = typer.Option(help="Approximate on a coarser grid: 2 to 4 significant digits.")
        options.append(parameter("digits", int | None, digits))
    return options


def _option(argument: Argument, hidden: bool) -> Parameter:
    name, types, help = argument.name, argument.types, argument.help
    kind = types[0] if types in ([float], [int], [bool], [bool, int]) else str
    if argument.is_key:
        help += " Also as time:week or age:25,45."
    if argument.is_list or name in ("reference", "current", "storage_options"):
        kind, help = list[str], f"{help} Repeatable."
    if name == "con":
        help += " Default: $SQLEVAL_DB."
    option = typer.Option(
        *FLAGS.get(name, ["--" + name.replace("_", "-")]),
        help=help,
        metavar=METAVARS.get(name, "COLUMN" if argument.is_column else None),
        rich_help_panel=None if name in FIRST else PANELS.get(name),
        hidden=hidden,
        show_default=False,
    )
    return parameter(name, kind | None, option)


def summary(function: Callable[..., Any]) -> str:
    """Returns the first paragraph of a docstring, as the rest is about Python."""
    return (function.__doc__ or "").partition("\n\n")[0]


def columns(function: Callable[..., Any]) -> set[str]:
    """Returns the names of the arguments that may be SQL, written as sql:..."""
    return {"source", *(name for name, each in declared(function).items() if each.is_column)}


def signed(function: Callable[..., None], parameters: Iterable[Parameter]) -> Callable[..., None]:
    """Gives a function of **options the signature that Typer reads."""
    parameters = list(parameters)
    function.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def arguments(function: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    """Turns the options that were given into the arguments that the Python function takes."""
    passed = {name: value for name, value in options.items() if value is not None and value != []}
    if "digits" in passed:
        passed["approximate"] = passed.pop("digits")
    converted = {name: _converted(function, name, value) for name, value in passed.items()}
    for name, of_columns in traits_of(function).keyed_by.items():
        if name in converted:
            converted[name] = _by_column(converted[name], converted.get(of_columns, []))
    return converted


def _converted(function: Callable[..., Any], name: str, value: Any) -> Any:
    """Turns one option's text, or its list of texts if it is repeatable, into a Python value."""
    if name == "metrics":  # A formula may hold commas.
        return [part for item in value for part in ([item] if "=" in item else item.split(","))]
    if name == "threshold" and all("=" in item for item in as_list(value)):
        pairs = (part.rpartition("=") for item in as_list(value) for part in item.split(","))
        return {tag: _number(number) for tag, _, number in pairs}
    if name in ("threshold", "top"):
        return _numbers(value) if isinstance(value, list) else _number(value)
    if name == "fold" and value.isdigit():
        return int(value)
    if name in ("thresholds", "edges"):
        first, *rest = numbers = _numbers(value)
        # A lone 101 is a number of steps; write 101.0 for a threshold there.
        is_count = not rest and not isinstance(first, float) and first not in (0, 1)
        return first if is_count else numbers
    if name in ("cost_fp", "cost_fn"):
        return with_sql(_number(str(value)))
    if name in ("label", "score", "prediction") and isinstance(value, list):
        value = [part for item in value for part in _several(item)]
        if len(value) > 1 and all(map(_names_a_class, value)):
            return _by_class(value)
    if name == "classes":
        return value[0].split(",") if len(value) == 1 else value
    if name == "storage_options":
        return {key: text for key, _, text in (item.partition("=") for item in value)}
    if name in columns(function):
        value = as_column(function, name, value)
        return value[0] if isinstance(value, list) and len(value) == 1 else value
    if name == "average" and value.lower() == "none":
        return None
    return value


def _several(text: str) -> list[str]:
    """Reads a,b as two columns. SQL may hold commas of its own."""
    return [text] if text.startswith("sql:") else text.split(",")


def _by_class(pairs: list[str]) -> Any:
    """Reads class=column pairs as one model. A class that comes again starts another model."""
    models: list[dict[str, Any]] = [{}]
    for key, column in (pair.split("=", 1) for pair in pairs):
        models += [{}] if key in models[-1] else []
        models[-1][key] = with_sql(column)
    return models if models[1:] else models[0]


def _names_a_class(score: str) -> bool:
    return "=" in score and not score.startswith("sql:")


def as_column(function: Callable[..., Any], name: str, value: Any) -> Any:
    """Reads the value of an argument that names columns, from a flag or a file of checks."""
    argument = declared(function)[name]
    if not argument.is_key or not all(isinstance(each, str) for each in as_list(value)):
        return with_sql(value)
    keys = [key for text in as_list(value) for key in _keys(text)]
    return keys[0] if len(keys) == 1 else keys


def _keys(text: str) -> list[Any]:
    """Reads group columns: a,b is two columns, time:week is every(), and age:25,45 is bins()."""
    if text.startswith("sql:"):
        return [with_sql(text)]
    number = r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*"
    keys: list[Any] = []
    for part in re.findall(rf"[^,]*:{number}(?:,{number})*(?=,|$)|[^,]+", text) or [text]:
        column, _, cut = part.rpartition(":")
        if column and cut.strip().lower() in get_args(Unit):
            keys.append(every(column, cut.strip().lower()))
        elif column and re.fullmatch(rf"{number}(,{number})*", cut):
            keys.append(bins(column, map(float, cut.split(","))))
        else:
            keys.append(part)
    return keys


def _by_column(values: list[str], across: Any) -> Any:
    """Reads a plain value, or column=value for each of several columns of `across`."""
    titles = {title(key).strip().lower() for key in as_list(across)}
    pairs = [value.split("=", 1) for value in values]
    if all(
        len(pair) == 2 and (len(titles) > 1 or pair[0].strip().lower() in titles) for pair in pairs
    ):
        return dict(pairs)
    return values[0] if len(values) == 1 else values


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
    """Turns text that starts with sql: into raw(), also inside a list."""
    if isinstance(value, list):
        return [with_sql(item) for item in value]
    is_sql = isinstance(value, str) and value.startswith("sql:")
    return raw(value.removeprefix("sql:")) if is_sql else value


def _numbers(texts: list[str]) -> list[Any]:
    return [_number(part) for text in texts for part in text.split(",")]


def _number(text: str) -> Any:
    """Reads 5, 0.05 or 5%. Other text is returned as it is, for the verb to judge."""
    try:
        if text.endswith("%"):
            return float(text[:-1]) / 100
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        return text
