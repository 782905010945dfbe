"""Tables that stay where they are: in large files, which DuckDB scans, or in a database."""
