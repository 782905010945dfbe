"""BLEC: the share of sentences that have their logical form's operators and numbers."""

import datasets
import evaluate

from tablelogic.blec import blec_errors

_INPUTS = """
Args:
    predictions: the generated sentences.
    logical_forms: the form of each.
    references: optional. A number that the reference lacks too is then no error.
Returns:
    blec: the share of sentences with no error, from 0 to 1.
    errors: for each sentence, the pieces of its form that it gets wrong.
"""
_CITATION = "Shu et al. 2021. Logic-Consistency Text Generation from Semantic Parses."


class Blec(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(
            dict.fromkeys(("predictions", "references", "logical_forms"), datasets.Value("string"))
        )
        return evaluate.MetricInfo(
            description=__doc__, citation=_CITATION, inputs_description=_INPUTS, features=features
        )

    def add(self, *, prediction: str, logical_forms: str, reference: str | None = None) -> None:
        """Add one sentence."""
        self.add_batch(predictions=[prediction], references=[reference or ""], logical_forms=[logical_forms])

    def add_batch(
        self, *, predictions: list[str], logical_forms: list[str], references: list[str] | None = None
    ) -> None:
        """Add several sentences."""
        # `evaluate` stores every declared column, so a missing reference is kept as an empty one.
        references = [""] * len(predictions) if references is None else references
        super().add_batch(predictions=predictions, references=references, logical_forms=logical_forms)

    def _compute(self, predictions: list[str], references: list[str], logical_forms: list[str]) -> dict:
        examples = zip(logical_forms, predictions, references, strict=True)
        errors = [blec_errors(form, prediction, reference or None) for form, prediction, reference in examples]
        return {"blec": sum(not found for found in errors) / len(errors), "errors": errors}
