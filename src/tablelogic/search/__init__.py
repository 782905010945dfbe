"""What the search for findings knows of a table: its aggregates, what may be pooled, and tests of significance."""
