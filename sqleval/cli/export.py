"""The export command: the DuckDB macros or the dbt package, for use with no Python."""

from pathlib import Path
from typing import Annotated

import typer

from sqleval.arguments import one_of
from sqleval.cli.terminal import say, show
from sqleval.errors import Error
from sqleval.ir.files import SQL_DIR

MACROS = SQL_DIR / "duckdb/macros.sql"
PATH = "File for duckdb (the default is to print it), or folder for dbt."
TEMPORARY = "For duckdb: macros that last for one session, and so load beside a read-only database."


def export(
    what: Annotated[str, typer.Argument(help="duckdb or dbt.")],
    path: Annotated[Path | None, typer.Argument(help=PATH)] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PATH", help="The same as PATH.")
    ] = None,
    temporary: Annotated[bool, typer.Option("--temporary", help=TEMPORARY)] = False,
) -> None:
    """Write the DuckDB macros or the dbt package."""
    one_of("The thing to export", what, ["duckdb", "dbt"])
    if path and output:
        raise Error("Give the destination once: as PATH or with --output.")
    target = path or output
    if temporary and what != "duckdb":
        raise Error("--temporary is for the DuckDB macros. Drop it.")
    if what == "duckdb" and target is None:
        return show(_text(temporary))
    if target is None:
        raise Error("Name the folder to write, as in: sqleval export dbt vendor/sqleval")
    target = target.expanduser()
    try:
        written = _macros(target, temporary) if what == "duckdb" else _package(target)
    except OSError as error:
        raise Error(f"Cannot write {target}: {error.strerror}.") from error
    say(f"Wrote {written}")


def _text(temporary: bool) -> str:
    text = MACROS.read_text(encoding="utf-8")
    return text.replace("OR REPLACE MACRO", "OR REPLACE TEMPORARY MACRO") if temporary else text


def _macros(target: Path, temporary: bool) -> Path:
    target = target / MACROS.name if target.is_dir() else target
    _refuse_other(target, MACROS)
    _write(target, _text(temporary).encode())
    return target


def _package(target: Path) -> Path:
    """Writes into a new folder or over an earlier export, whose generated files it replaces."""
    package = SQL_DIR / "dbt"
    project = package / "dbt_project.yml"
    _refuse_other(target / project.name, project)
    files = {file: target / file.relative_to(package) for file in (package / "macros").rglob("*.*")}
    if not (target / project.name).exists():
        for copy in filter(Path.exists, files.values()):
            raise Error(f"{copy} exists, and is not from an export. Name a new folder.")
    else:  # dbt refuses a macro that is defined twice
        for stale in set((target / "macros/generated").glob("*.*")) - set(files.values()):
            stale.unlink()
    for file, copy in {project: target / project.name, **files}.items():
        _write(copy, file.read_bytes())
    return target


def _refuse_other(target: Path, source: Path) -> None:
    """Refuses to overwrite a file, unless its first line shows that it is an earlier export."""
    if target.is_file() and target.stat().st_size:
        with target.open("rb") as old, source.open("rb") as new:
            if old.readline().strip() != new.readline().strip():
                raise Error(f"{target} exists, and is not from an export. Choose another name.")


def _write(target: Path, content: bytes) -> None:
    from sqleval.files.write import write

    target.parent.mkdir(parents=True, exist_ok=True)
    write(target, content)
