"""Generates files from sql/ and the verbs. Rewrite them with `make generate`."""

from pathlib import Path

from codegen import dbt_package, duckdb_macros, reference, scans, surfaces

ROOT = Path(__file__).parent.parent


def files() -> dict[str, str]:
    """Returns the text of each generated file, by its path from the project's root."""
    pages = reference.files() | scans.files() | surfaces.files()
    return pages | duckdb_macros.files() | dbt_package.files()
