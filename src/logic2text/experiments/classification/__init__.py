"""Sequence classifiers for the sweeps of Joshi and He 2022, and for SNOWBALL's evaluator."""
