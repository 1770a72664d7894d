"""The report command, and the --plot option of the verbs that have a chart."""

from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Any

import typer

from sqleval import plot
from sqleval.arguments import declared
from sqleval.cli import joins, options
from sqleval.cli.notes import tell
from sqleval.cli.terminal import say
from sqleval.engines.sources import input_files
from sqleval.errors import collected_notices
from sqleval.planning.result import Result
from sqleval.progress import progress
from sqleval.reporting import report


def command() -> Callable[..., None]:
    def run(output: Path, **given: Any) -> None:
        with progress("Making the report"), collected_notices() as notices:
            report(
                output=output,
                **joins.joined(options.with_database(options.arguments(report, given))),
            )
        tell(notices)
        say(f"Wrote {output}")

    page = typer.Option(
        "--output", "-o", help=declared(report)["output"].help, rich_help_panel="Output"
    )
    output = options.parameter("output", Path, page, Parameter.empty)
    run.__doc__ = options.summary(report)
    return options.signed(
        run, [options.source(), *options.of(report, ["output"]), *joins.options(), output]
    )


def plot_option(verb: str) -> list[Parameter]:
    option = typer.Option(help="Also draw a chart: .png, .svg or .html.", rich_help_panel="Output")
    return [options.parameter("plot", Path | None, option)] if verb in plot.DRAWN else []


def plotter(verb: str, path: Path | None) -> Callable[[Result, dict[str, Any]], None]:
    """Returns a function that draws the verb's result into `path`, if there is one.

    A chart that cannot be made is refused now, before the work.
    """
    if path is None:
        return lambda result, arguments: None
    plot.require()
    from sqleval.files.write import write
    from sqleval.plot import export, standalone

    format = export.format_of(path)

    def draw(result: Result, arguments: dict[str, Any]) -> None:
        content = export.render(standalone.draw(verb, result, arguments), format)
        write(path, content, inputs=input_files(arguments["source"], arguments.get("con")))

    return draw
