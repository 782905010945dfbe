"""BLEC*: the share of sentences that have their logical form's operators, numbers, columns and values."""

import datasets
import evaluate

from tablelogic.blec import blec_star_errors

_INPUTS = """
Args:
    predictions: the generated sentences.
    references: a human sentence for each. What it leaves out, the prediction may leave out too.
    logical_forms: the form of each.
Returns:
    blec_star: the share of sentences with no error, from 0 to 1.
    errors: for each sentence, the pieces of its form that it gets wrong.
"""
_CITATION = (
    "Liu et al. 2022. Investigating the Robustness of Natural Language Generation from Logical Forms via "
    "Counterfactual Samples."
)


class BlecStar(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(
            dict.fromkeys(("predictions", "references", "logical_forms"), datasets.Value("string"))
        )
        return evaluate.MetricInfo(
            description=__doc__, citation=_CITATION, inputs_description=_INPUTS, features=features
        )

    def _compute(self, predictions: list[str], references: list[str], logical_forms: list[str]) -> dict:
        errors = [blec_star_errors(*example) for example in zip(logical_forms, predictions, references, strict=True)]
        return {"blec_star": sum(not found for found in errors) / len(errors), "errors": errors}
