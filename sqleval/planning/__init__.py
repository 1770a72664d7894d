"""Chooses stages and joins them. The arithmetic is in sql/, and nothing here runs a query."""
