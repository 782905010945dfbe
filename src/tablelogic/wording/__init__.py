"""English phrases for the rows, columns and cells that a form mentions."""
