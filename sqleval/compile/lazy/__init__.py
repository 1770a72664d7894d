"""Relations and formulas as native Polars lazy expressions."""
