"""How well the evaluator and the checker tell agreeing pairs from perturbed ones."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np

from logic2text.experiments.snowball.perturbations import perturbed
from tablelogic.checking import verdict_on
from tablelogic.evaluation.bootstrap import Scores, with_intervals
from tablelogic.evaluation.report import score_cell
from tablelogic.io.markdown import markdown_table
from tablelogic.io.records import Record, form_of
from tablelogic.writing.context import caption_of, stated_terms, with_fields

_TITLES = {"accuracy": "Accuracy", "passed": "Real pairs passed", "caught": "Perturbed pairs caught"}


def judged_pairs(records: Sequence[Record], shares: Mapping[str, float] | None) -> list[Record]:
    """Return each real record followed by its sentence with a perturbed form. No seed or generator changes them."""
    forms = perturbed(records, shares, 0, Random(0))
    return [
        each for one in forms for each in (records[one.source], with_fields(records[one.source], logic_str=one.form))
    ]


def checker_verdicts(pairs: Sequence[Record]) -> list[bool]:
    return [verdict_on(form_of(pair), pair["sent"], caption_of(pair), stated_terms(pair)).ok for pair in pairs]


def accuracies(verdicts: Sequence[bool]) -> Scores:
    """Score, in percent, a judge's verdicts on `judged_pairs`. Resampling keeps each record with its perturbed twin."""

    def metrics(totals: np.ndarray) -> dict[str, float]:
        passed, caught = 100 * totals[1:] / totals[0]
        return {"accuracy": (passed + caught) / 2, "passed": passed, "caught": caught}

    counts = [[1, real, not edited] for real, edited in zip(verdicts[::2], verdicts[1::2], strict=True)]
    return with_intervals([np.array(counts)], metrics)


def format_accuracies(results: Mapping[str, Any]) -> str:
    rows = [[name, *(score_cell(scores[key]) for key in _TITLES)] for name, scores in results["judges"].items()]
    note = f"On {results['pairs']:,} pairs from {results['set']}, half of them perturbed. In brackets: 95% intervals."
    return f"{markdown_table([['Judge', *_TITLES.values()], *rows])}\n\n{note}"
