"""Tags a sentence's values, columns, numbers and operator words, before any is aligned with a claim."""
