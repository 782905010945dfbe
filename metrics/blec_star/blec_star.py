"""BLEC*: the share of sentences that have their logical form's operators, numbers, columns and values."""

import datasets
import evaluate

from tablelogic.evaluation import metric_results

_INPUTS = """
Args:
    predictions: the generated sentences.
    references: one human sentence, or a list, for each. What it leaves out, the prediction may leave out too.
    logical_forms: the form of each.
    normalize: ignore letter case, spacing around punctuation and how numbers are written. Use it for any text that is
        not in the dataset's style. The default is the published metric.
    captions: unused, and accepted so that `evaluate.combine` can pass them to logic_fidelity.
    details: list `errors` among the result's items. Otherwise it is only looked up, so that the result can be logged.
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
        text = datasets.Value("string")
        features = datasets.Features(predictions=text, references=datasets.List(text), logical_forms=text)
        return evaluate.MetricInfo(
            description=__doc__, citation=_CITATION, inputs_description=_INPUTS, features=features
        )

    def add(self, **inputs: object) -> None:
        """Add one sentence: its `prediction`, its `logical_forms` and its `reference`."""
        self.add_batch(**metric_results.batch_of_one(inputs))

    def add_batch(self, *, predictions: list[str], logical_forms: list[str], references: list | None = None) -> None:
        """Add several sentences."""
        if references is None:
            raise ValueError("BLEC* needs references. Without them, use blec or logic_fidelity.")
        references = metric_results.as_lists(references)
        super().add_batch(predictions=predictions, references=references, logical_forms=logical_forms)

    def _compute(
        self,
        predictions: list,
        references: list,
        logical_forms: list,
        normalize: bool = False,
        details: bool = False,
        captions: list | None = None,
    ) -> dict:
        attempts = metric_results.attempts(logical_forms, predictions, references, normalize)
        errors = [attempt.blec_star_errors() for attempt in attempts]
        return metric_results.share_without(errors, "blec_star", "errors", details)
