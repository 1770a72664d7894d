"""The DB-API of google-cloud-bigquery."""

from collections.abc import Sequence
from typing import Any

from sqleval.engines.warehouses.base import Warehouse


class BigQuery(Warehouse):
    def rows(self, sql: str) -> tuple[Sequence[Any], Sequence[Any]]:
        # It turns %% into %, even with no parameters.
        return super().rows(sql.replace("%", "%%"))
