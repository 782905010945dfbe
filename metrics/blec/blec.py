"""BLEC: the share of sentences that have their logical form's operators and numbers."""

import datasets
import evaluate

from tablelogic.evaluation import metric_results

_INPUTS = """
Args:
    predictions: the generated sentences.
    logical_forms: the form of each.
    references: optional, one or a list for each. A number that the reference lacks too is then no error.
    normalize: ignore letter case, spacing around punctuation and how numbers are written. Use it for any text that is
        not in the dataset's style. The default is the published metric.
    captions: unused, and accepted so that `evaluate.combine` can pass them to logic_fidelity.
    details: list `errors` among the result's items. Otherwise it is only looked up, so that the result can be logged.
Returns:
    blec: the share of sentences with no error, from 0 to 1.
    errors: for each sentence, the pieces of its form that it gets wrong.
"""
_CITATION = "Shu et al. 2021. Logic-Consistency Text Generation from Semantic Parses."


class Blec(evaluate.Metric):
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
        # `evaluate` stores every declared column, so missing references are kept as empty lists.
        references = metric_results.as_lists([None] * len(predictions) if references is None else references)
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
        errors = [attempt.blec_errors() for attempt in attempts]
        return metric_results.share_without(errors, "blec", "errors", details)
