"""Per-sentence counts, and the metrics computed from them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU
from tqdm.auto import tqdm

from tablelogic.blec import scored_pieces
from tablelogic.checking import verdict_on
from tablelogic.errors import InputError
from tablelogic.evaluation.bootstrap import Scores, with_intervals
from tablelogic.evaluation.scored_example import ScoredExample
from tablelogic.io.records import form_of, name_of
from tablelogic.writing.context import stated_terms

METRIC_TITLES = {"blec": "BLEC", "blec_star": "BLEC*", "bleu": "BLEU-4", "logic_fidelity": "Checker", "mtr": "MTR"}

Records = Sequence[Mapping[str, Any]]

# The data is already tokenised. `effective_order` affects only the sentence's score, and we take just its counts.
_BLEU = BLEU(tokenize="none", force=True, effective_order=True)


def score(records: Records, predictions: Sequence[str], seed: int = 0, normalize: bool = False) -> Scores:
    return with_intervals([counts_of(records, predictions, normalize)], metrics_of, seed)


def has_references(records: Records) -> bool:
    without = [index for index, record in enumerate(records) if not record.get("sent")]
    if 0 < len(without) < len(records):
        raise InputError(f"{name_of(records[without[0]], without[0])} has no 'sent'. Give one to all records, or none.")
    return not without


def counts_of(records: Records, predictions: Sequence[str], normalize: bool = False) -> np.ndarray:
    """Return a row of counts for each record. `metrics_of` turns the rows' sums into scores."""
    has_references(records)
    pairs = tqdm(zip(records, predictions, strict=True), "Scoring", len(records), leave=False, delay=2, disable=None)
    return np.array([_counts(record, prediction, normalize) for record, prediction in pairs])


def _counts(record: Mapping[str, Any], prediction: str, normalize: bool) -> list[int]:
    """Count one prediction's errors and n-grams. The checker reads any style, so it gets the text as written."""
    attempt = ScoredExample.from_record(record, prediction, normalize)
    form = form_of(record) if normalize else attempt.form
    verdict = verdict_on(form, prediction, record.get("topic") or "", stated_terms(record))
    counts = [1, not attempt.blec_errors(), verdict.ok]
    if not attempt.references:
        return counts
    star_errors, bleu = attempt.blec_star_errors(), _BLEU.sentence_score(attempt.prediction, attempt.references)
    pieces = [not star_errors, len(star_errors), len(scored_pieces(form))]
    return [*counts, *pieces, bleu.sys_len, bleu.ref_len, *bleu.counts, *bleu.totals]


def metrics_of(totals: np.ndarray) -> dict[str, float]:
    """Turn summed counts into scores from 0 to 100. Without references there are only BLEC and the checker."""
    examples, blec, faithful, *rest = totals.tolist()
    metrics = {"blec": 100 * blec / examples, "logic_fidelity": 100 * faithful / examples}
    if rest:
        blec_star, errors, pieces, length, reference_length, *ngrams = rest
        bleu = BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, smooth_method="exp").score
        metrics |= {"blec_star": 100 * blec_star / examples, "bleu": bleu, "mtr": 100 * errors / pieces}
    return {name: metrics[name] for name in METRIC_TITLES if name in metrics}
