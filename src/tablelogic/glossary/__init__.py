"""What a table means. Nothing else guesses at a column from its name."""
