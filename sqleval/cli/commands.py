"""The commands. Whatever needs an engine is imported when a command runs."""

import textwrap
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from sqleval import catalog, verbs
from sqleval.arguments import RUN_OPTIONS, declared
from sqleval.cli import help, joins, options, report
from sqleval.cli.export import export
from sqleval.cli.notes import tell
from sqleval.cli.terminal import as_flags, say, show
from sqleval.engines.sources import input_files
from sqleval.errors import Error, collected_notices
from sqleval.planning.result import Result
from sqleval.progress import progress
from sqleval.verbs.traits import ONE_MODEL, traits_of

FORMAT = typer.Option(
    "--format", metavar="NAME", help="table, csv, json or markdown.", rich_help_panel="Output"
)
OUTPUT = typer.Option(
    "--output", "-o", help="File to write: .csv, .json, .md or .parquet.", rich_help_panel="Output"
)
WRITES = [
    options.parameter("format", str | None, FORMAT),
    options.parameter("output", Path | None, OUTPUT),
]


def _run(verb: str, arguments: dict[str, Any], in_full: bool = False) -> tuple[Result, list[str]]:
    from sqleval.api import functions

    with progress(f"Running {verb}"), collected_notices() as notices:
        result = functions.with_outputs(verb, in_full, **arguments)
    return result, notices


def _verb_command(verb: str) -> Callable[..., None]:
    def command(
        format: str | None, output: Path | None, plot: Path | None = None, **given: Any
    ) -> None:
        from sqleval.cli import output as out
        from sqleval.tables import layouts

        format = out.choose_format(format, output)
        draw = report.plotter(verb, plot)
        arguments = joins.joined(options.with_database(options.arguments(verbs.VERBS[verb], given)))
        in_full = plot is not None or (format == "table" and layouts.needs_details(verb))
        result, notes = _run(verb, arguments, in_full)
        reads = input_files(arguments["source"], arguments.get("con")) if output else []
        out.emit(verb, result, format, output, reads, arguments)
        draw(result, arguments)
        tell(notes)

    parameters = [
        *options.of(verbs.VERBS[verb]),
        *joins.options(verb),
        *WRITES,
        *report.plot_option(verb),
    ]
    return options.signed(command, [options.source(), *parameters])


def _check_command(verb: str) -> Callable[..., None]:
    """Builds a command that runs one check or a file of them, and exits with 1 if any fails."""

    def command(
        format: str | None,
        output: Path | None,
        config: Path | None,
        junit: Path | None,
        **given: Any,
    ) -> None:
        from sqleval.cli import checks
        from sqleval.cli import output as out
        from sqleval.files.write import write

        format = out.choose_format(format, output)
        flags = options.arguments(verbs.VERBS[verb], given)
        if not config and "source" not in flags:
            raise Error("Name the file or table to check, or pass --config.")
        calls = (
            checks.configured(config, flags)
            if config
            else {"sqleval": options.with_database(flags)}
        )
        calls = {name: joins.joined(arguments) for name, arguments in calls.items()}
        reads = [
            path
            for arguments in calls.values()
            for path in input_files(arguments["source"], arguments.get("con"))
        ]
        reads += [config] if config else []
        results, notes = {}, []
        for name, arguments in calls.items():
            try:
                results[name], notices = _run(verb, arguments)
            except Error as error:
                summary = getattr(error, "summary", str(error))
                if junit:  # Otherwise the report of an earlier run would stand for this one.
                    write(junit, checks.junit_error(name, summary), inputs=reads)
                raise (Error(f"{name}: {summary}") if config else error) from None
            notes += notices
        result = checks.stacked(results) if config else results["sqleval"]
        out.emit(verb, result, format, output, reads, flags)
        tags = {name: checks.junit_tags(results[name], calls[name].get("strict")) for name in calls}
        if junit:
            write(junit, checks.junit(results, tags), inputs=reads)
        statuses = result.frame["status"].to_list()
        tell(notes)
        words = {"pass": "passed", "fail": "failed", "skipped": "skipped"}
        if result.has_intervals:
            words["inconclusive"] = "inconclusive"
        say(", ".join(f"{statuses.count(status)} {word}" for status, word in words.items()))
        raise typer.Exit(1 if any("failure" in of_check for of_check in tags.values()) else 0)

    extra = [
        options.parameter("config", Path | None, typer.Option(help="TOML file of many checks.")),
        options.parameter(
            "junit",
            Path | None,
            typer.Option(help="Also write JUnit XML here.", rich_help_panel="Output"),
        ),
    ]
    return options.signed(
        command,
        [
            options.source(required=False),
            *options.of(verbs.VERBS[verb]),
            *joins.options(verb),
            *extra,
            *WRITES,
        ],
    )


# The verbs whose commands do more than run them and show the result.
_OWN_COMMANDS: dict[Callable[..., Any], Callable[[str], Callable[..., None]]] = {
    verbs.check.check: _check_command
}


def _sql_command(verb: str) -> Callable[..., None]:
    def command(**given: Any) -> None:
        from sqleval.api.plain_sql import to_sql

        show(to_sql(verb, **joins.joined(options.arguments(verbs.VERBS[verb], given))) + "\n")

    unused = set(RUN_OPTIONS) - {"dialect"}
    return options.signed(
        command, [options.source(), *options.of(verbs.VERBS[verb], unused), *joins.options(verb)]
    )


def _audit_command() -> Callable[..., None]:
    def command(format: str | None, output: Path | None, **given: Any) -> None:
        """How the predictions and their outcomes join: labeled, assumed, immature, and the rest."""
        from sqleval.cli import output as out

        format = out.choose_format(format, output)
        arguments = options.with_database(options.arguments(evaluate, given))
        run_options = {name: arguments[name] for name in RUN_OPTIONS if name in arguments}
        source = joins.joined({"absent": None} | arguments, **run_options)["source"]
        with progress("Joining"), collected_notices() as notes:
            frame = source.audit(by=arguments.get("by"))
        reads = input_files(source, None) if output else []
        out.emit("audit", Result.of_frame(frame, frame.columns.index("n")), format, output, reads)
        tell(notes)

    evaluate = verbs.evaluate.evaluate
    others = declared(evaluate).keys() - {"label", "score", "by", *RUN_OPTIONS}
    parameters = [option for option in options.of(evaluate, others) if option.name != "digits"]
    return options.signed(command, [options.source(), *parameters, *joins.options(), *WRITES])


def metrics(
    name: Annotated[str | None, typer.Argument(help="A metric to explain.")] = None,
    format: Annotated[str | None, FORMAT] = None,
) -> None:
    """List the metrics, or explain one."""
    known = {metric.name: metric for metric in catalog.everything()} | catalog.builtin()
    chosen = [catalog.find(name, known)] if name else catalog.everything()
    if format not in (None, "table"):
        from sqleval.api import functions
        from sqleval.cli import output as out

        frame = functions.metrics()
        frame = frame.filter(frame["name"].is_in([metric.name for metric in chosen]))
        out.emit("metrics", Result.of_frame(frame, 1), out.choose_format(format, None), None, [])
    elif name:
        show(
            "".join(
                _entry(key, value)
                for key, value in chosen[0].entry.items()
                if value not in (None, "")
            )
        )
    else:
        show("".join(_entry(metric.name, metric.description) for metric in chosen))


def _entry(key: str, value: Any) -> str:
    return (
        textwrap.fill(
            " ".join(str(value).split()),
            80,
            initial_indent=key.ljust(19),
            subsequent_indent=" " * 19,
        )
        + "\n"
    )


def _register(
    target: typer.Typer, name: str, command: Callable[..., None], example: str, prefix: str = ""
) -> None:
    """Adds a command under its name with hyphens, and under Python's spelling as a hidden alias."""
    summary = as_flags(options.summary(verbs.VERBS.get(name, command)))
    hyphenated = name.replace("_", "-")
    text = help.described(prefix + hyphenated, summary, example)
    target.command(hyphenated, help=text, cls=help.Command)(command)
    if name != hyphenated:
        target.command(name, hidden=True, help=text, cls=help.Command)(command)


def _show_version(asked: bool) -> None:
    if asked:
        show(f"sqleval {version('sqleval')}\n")
        raise typer.Exit


def _version(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def build(words: list[str]) -> typer.Typer:
    """Builds the app. Declaring options is slow, so only the verb in `words` gets its own."""
    app = typer.Typer(
        help="Evaluate classifiers inside the query engine.\n\n"
        "Start with: sqleval evaluate predictions.parquet --label outcome --score risk",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        callback=_version,
        cls=help.Group,
    )
    sql_app = typer.Typer(
        help="Print the SQL of a verb, in any dialect, with no connection.",
        no_args_is_help=True,
        cls=help.Group,
    )
    target = sql_app if words[:1] == ["sql"] else app
    for verb in [verbs.DEFAULT_VERB, *sorted(verbs.VERBS.keys() - {verbs.DEFAULT_VERB})]:
        function = verbs.VERBS[verb]
        traits = traits_of(function)
        if target is sql_app and not traits.has_plain_sql:
            continue
        if not {verb, verb.replace("_", "-")} & set(words[:2]):
            _register(target, verb, lambda: None, traits.example)
        elif target is sql_app:
            _register(target, verb, _sql_command(verb), traits.example, "sql ")
        else:
            command = _OWN_COMMANDS.get(function, _verb_command)(verb)
            _register(target, verb, command, traits.example)
    _register(app, "report", report.command(), f"{ONE_MODEL} -o report.html")
    joined = "preds.parquet --labels outcomes.csv --on id --label outcome"
    _register(app, "audit", _audit_command(), joined)
    app.command(cls=help.Command)(metrics)
    app.command(cls=help.Command)(export)
    app.add_typer(sql_app, name="sql")
    return app
