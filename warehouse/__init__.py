"""Result files, the DuckDB snapshot and queries. All private."""
