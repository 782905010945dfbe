"""Where a sentence says values, columns, degrees and limits."""
