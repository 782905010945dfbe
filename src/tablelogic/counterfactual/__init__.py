"""Counterfactual training data: edits that change a form and its sentence together."""
