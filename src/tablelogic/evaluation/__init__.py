"""Scores, their intervals and tests, and the report in each of its forms."""
