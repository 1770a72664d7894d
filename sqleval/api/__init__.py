"""What users call from Python: the verbs as functions, to_sql, and the Polars methods."""
