"""The dbt package's macros as a function. dbt renders them, with no project to build."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from servers import need

from sqleval.ir.files import SQL_DIR

PROFILE = "calls: {target: test, outputs: {test: {type: duckdb, path: ':memory:'}}}"


@contextmanager
def renderer():
    """render(verb, source, **arguments) gives the SQL for DuckDB."""
    need("dbt.adapters.duckdb")
    from dbt.adapters.factory import get_adapter_by_type
    from dbt.cli.main import dbtRunner

    with TemporaryDirectory() as folder, mock.patch.dict(os.environ, DO_NOT_TRACK="1"):
        shutil.copytree(SQL_DIR / "dbt", Path(folder, "dbt_packages/sqleval"))
        Path(folder, "dbt_project.yml").write_text("{name: calls, profile: calls}")
        Path(folder, "profiles.yml").write_text(PROFILE)
        places = ["--project-dir", folder, "--profiles-dir", folder]
        parsed = dbtRunner().invoke(["parse", *places, "--log-level", "none"])
        assert parsed.success, parsed.exception
        adapter = get_adapter_by_type("duckdb")

        def render(verb, source, **arguments):
            return adapter.execute_macro(
                verb, project="sqleval", kwargs={"source": source, **arguments}
            )

        yield render
