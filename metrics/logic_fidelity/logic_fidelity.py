"""Logic fidelity: the share of sentences in which `tablelogic.check` finds no problem. It needs no references."""

import json

import datasets
import evaluate

from tablelogic import check
from tablelogic.evaluation import metric_results

_INPUTS = """
Args:
    predictions: the generated sentences.
    logical_forms: the form of each.
    captions: optional, the table's caption for each. A sentence may use its numbers.
    normalize: accepted as in the other modules. It changes nothing, since the checker reads any style.
    details: list `problems` among the result's items. Otherwise it is only looked up, so that the result can be logged.
Returns:
    logic_fidelity: the share of sentences with no problem, from 0 to 1.
    problems: for each sentence, its problems, each with a kind, a message, a node and that node's path.
"""


class LogicFidelity(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(dict.fromkeys(("predictions", "logical_forms"), datasets.Value("string")))
        return evaluate.MetricInfo(description=__doc__, citation="", inputs_description=_INPUTS, features=features)

    def add(self, **inputs: object) -> None:
        """Add one sentence: its `prediction`, its `logical_forms` and its `caption`."""
        self.add_batch(**metric_results.batch_of_one(inputs))

    def add_batch(
        self, *, predictions: list, logical_forms: list, captions: list | None = None, references: list | None = None
    ) -> None:
        """Add several sentences. `references` are not used."""
        # `evaluate` has no optional columns, so each caption is stored with its form.
        pairs = zip(logical_forms, [None] * len(logical_forms) if captions is None else captions, strict=True)
        super().add_batch(predictions=predictions, logical_forms=list(map(json.dumps, pairs)))

    def _compute(
        self,
        predictions: list[str],
        logical_forms: list[str],
        captions: list[str] | None = None,
        normalize: bool = False,
        details: bool = False,
    ) -> dict:
        forms, added = ([json.loads(pair)[part] for pair in logical_forms] for part in (0, 1))
        examples = zip(forms, predictions, added if captions is None else captions, strict=True)
        problems = [[problem.to_dict() for problem in check(*example).problems] for example in examples]
        return metric_results.share_without(problems, "logic_fidelity", "problems", details)
