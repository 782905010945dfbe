"""Finds the shortcuts in training data."""
