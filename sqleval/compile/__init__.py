"""A graph of SELECTs as SQL text, or as Polars lazy frames."""
