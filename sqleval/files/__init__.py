"""Files in and out. `read` gives one table that DuckDB and Polars see identically."""

from sqleval.files.locate import paths
from sqleval.files.reader import read
from sqleval.files.table import Role, Table
from sqleval.files.usage import mentions

__all__ = ["Role", "Table", "mentions", "paths", "read"]
