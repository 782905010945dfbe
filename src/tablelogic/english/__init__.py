"""Inflection, number words, and the rounding of figures."""
