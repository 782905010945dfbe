"""The evaluation report: scores with bootstrap intervals, beside the two control rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU
from tqdm.auto import tqdm

from tablelogic.blec import blec_errors, blec_star_errors, scored_pieces
from tablelogic.checking import check
from tablelogic.errors import InputError
from tablelogic.records import form_of

REPORT_VERSION = 1
RESAMPLES = 1000
METRIC_TITLES = {"blec": "BLEC", "blec_star": "BLEC*", "bleu": "BLEU-4", "logic_fidelity": "Checker", "mtr": "MTR"}

Records = Sequence[Mapping[str, Any]]
Scores = dict[str, dict[str, float]]


def build_report(
    test_sets: Mapping[str, Records], predictions: Mapping[str, Sequence[str]], system: str = "model", seed: int = 0
) -> dict[str, Any]:
    """Score one system on each test set, on a scale of 0 to 100, as JSON-ready data."""
    results: dict[str, Any] = {}
    for name, records in test_sets.items():
        if len(predictions[name]) != len(records):
            raise InputError(f"{name} has {len(records):,} records, but {len(predictions[name]):,} predictions")
        results[name] = {
            "examples": len(records),
            "system": score(records, predictions[name], seed),
            "human references": score(records, [record["sent"] for record in records], seed),
            "form copied verbatim": score(records, [record["logic_str"] for record in records], seed),
        }
    report = {"format_version": REPORT_VERSION, "system": system, "seed": seed, "results": results}
    if {"test", "lcd"} <= results.keys():
        test, lcd = results["test"]["system"], results["lcd"]["system"]
        report["relative_decrease"] = {
            metric: 100 * (1 - lcd[metric]["score"] / test[metric]["score"]) if test[metric]["score"] else None
            for metric in ("blec", "blec_star")
        }
    return report


def score(records: Records, predictions: Sequence[str], seed: int = 0) -> Scores:
    """Each metric with its 95% percentile interval, from resampling per-example statistics."""
    pairs = tqdm(zip(records, predictions, strict=True), "Scoring", len(records), leave=False, delay=2, disable=None)
    statistics = np.array([_statistics(*pair) for pair in pairs])
    rng = np.random.default_rng(seed)
    count = len(statistics)
    resampled = [_from_totals(statistics[rng.integers(count, size=count)].sum(axis=0)) for _ in range(RESAMPLES)]
    scores = {}
    for metric, value in _from_totals(statistics.sum(axis=0)).items():
        low, high = np.percentile([sample[metric] for sample in resampled], [2.5, 97.5])
        scores[metric] = {"score": float(value), "low": float(low), "high": float(high)}
    return scores


# The data is already tokenised. `effective_order` affects only the sentence's score, and we take just its counts.
_BLEU = BLEU(tokenize="none", force=True, effective_order=True)


def _statistics(record: Mapping[str, Any], prediction: str) -> list[int]:
    form, reference = form_of(record), record["sent"]
    star_errors = blec_star_errors(form, prediction, reference)
    bleu = _BLEU.sentence_score(prediction, [reference])
    verdicts = [
        not blec_errors(form, prediction, reference),
        not star_errors,
        check(form, prediction, record.get("topic") or "").ok,
    ]
    pieces = [len(star_errors), len(scored_pieces(form))]
    return [1, *verdicts, *pieces, bleu.sys_len, bleu.ref_len, *bleu.counts, *bleu.totals]


def _from_totals(totals: np.ndarray) -> dict[str, float]:
    examples, blec, blec_star, faithful, errors, pieces, length, reference_length, *ngrams = totals.tolist()
    return {
        "blec": 100 * blec / examples,
        "blec_star": 100 * blec_star / examples,
        "bleu": BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, smooth_method="exp").score,
        "logic_fidelity": 100 * faithful / examples,
        "mtr": 100 * errors / pieces,
    }


def format_report(report: Mapping[str, Any]) -> str:
    """The report as a Markdown table that also reads well in a terminal."""
    rows = [["Data", "Sentences", *METRIC_TITLES.values()]]
    for name, result in report["results"].items():
        for source, scores in result.items():
            if source != "examples":
                cells = ["{score:.2f} [{low:.1f}, {high:.1f}]".format(**scores[metric]) for metric in METRIC_TITLES]
                rows.append(
                    [f"{name} ({result['examples']:,})", report["system"] if source == "system" else source, *cells]
                )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    lines += [
        "",
        f"In brackets: 95% intervals from {RESAMPLES:,} resamples. MTR: mispredicted token rate, lower is better.",
    ]
    if decreases := report.get("relative_decrease"):
        parts = [
            f"{METRIC_TITLES[key]} {'undefined' if value is None else f'{value:.1f}%'}"
            for key, value in decreases.items()
        ]
        lines.append(f"Relative decrease from test to LCD: {', '.join(parts)}.")
    return "\n".join(lines)
