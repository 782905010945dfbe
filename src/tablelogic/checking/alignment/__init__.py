"""Aligns a tagged sentence with a form."""
