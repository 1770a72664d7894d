"""The query before it is compiled: expressions, and a graph of SELECTs."""
