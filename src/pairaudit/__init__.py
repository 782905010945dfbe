"""Counterfactually augmented data for any text classification task (Joshi and He 2022): seeds and their revisions."""
