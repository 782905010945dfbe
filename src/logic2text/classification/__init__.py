"""Sequence classifiers trained on counterfactually augmented data, for the sweeps of Joshi and He 2022."""
