"""The evaluation report: scores with bootstrap intervals, beside the two control rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from tablelogic.errors import InputError
from tablelogic.evaluation.bootstrap import RESAMPLES, paired_test, with_intervals
from tablelogic.evaluation.scores import METRIC_TITLES, Records, counts_of, has_references, metrics_of, score
from tablelogic.io.corpora import SPLITS
from tablelogic.io.markdown import markdown_table

REPORT_VERSION = 1

Predictions = Mapping[str, Sequence[str]]


def build_report(
    test_sets: Mapping[str, Records],
    predictions: Predictions,
    system: str = "model",
    seed: int = 0,
    against: tuple[str, Predictions] | None = None,
    normalize: bool = False,
) -> dict[str, Any]:
    """Score one system on each test set, and test it `against` a second, as JSON-ready data."""
    results: dict[str, Any] = {}
    for name, records in test_sets.items():
        if len(predictions[name]) != len(records):
            raise InputError(f"{name} has {len(records):,} records, but {len(predictions[name]):,} predictions")
        ours = counts_of(records, predictions[name], normalize)
        result = results[name] = {"examples": len(records), "system": with_intervals([ours], metrics_of, seed)}
        if against:
            theirs = counts_of(records, against[1][name], normalize)
            result["against"] = with_intervals([theirs], metrics_of, seed)
            result["difference"] = paired_test(ours, theirs, metrics_of, seed)
        is_natural = name in SPLITS and SPLITS[name][0] == "natural"
        result |= control_rows(records, seed, normalize, "model-written" if is_natural else "human")
    report = {"format_version": REPORT_VERSION, "system": system, "seed": seed, "results": results}
    if normalize:
        report["normalized"] = True
    if against:
        report["against"] = against[0]
    if {"test", "lcd"} <= results.keys():
        test, lcd = results["test"]["system"], results["lcd"]["system"]
        report["relative_decrease"] = {
            metric: 100 * (1 - lcd[metric]["score"] / test[metric]["score"]) if test[metric]["score"] else None
            for metric in ("blec", "blec_star")
        }
    return report


def control_rows(records: Records, seed: int = 0, normalize: bool = False, authors: str = "human") -> dict[str, Any]:
    fields = {f"{authors} references": "sent"} if has_references(records) else {}
    fields["form copied verbatim"] = "logic_str"
    return {
        title: score(records, [str(record[field]) for record in records], seed, normalize)
        for title, field in fields.items()
    }


def score_cell(score: Mapping[str, float]) -> str:
    if "p" in score:
        return f"{difference_cell(score)} p={score['p']:.3f}"
    return "{score:.2f} [{low:.1f}, {high:.1f}]".format(**score)


def difference_cell(score: Mapping[str, float]) -> str:
    return "{score:+.2f} [{low:+.1f}, {high:+.1f}]".format(**score)


def report_rows(report: Mapping[str, Any]) -> list[list[str]]:
    """Return the header, then a row for each system and control on each test set."""
    results = report["results"]
    metrics = [metric for metric in METRIC_TITLES if all(metric in result["system"] for result in results.values())]
    rows = [["Data", "Sentences", *(METRIC_TITLES[metric] for metric in metrics)]]
    for name, result in results.items():
        for source, scores in result.items():
            if source != "examples":
                title = report[source] if source in ("system", "against") else source
                rows.append([f"{name} ({result['examples']:,})", title, *(score_cell(scores[m]) for m in metrics)])
    return rows


def report_notes(report: Mapping[str, Any]) -> list[str]:
    notes = [f"In brackets: 95% intervals from {RESAMPLES:,} resamples."]
    if all("mtr" in result["system"] for result in report["results"].values()):
        notes[0] += " MTR: mispredicted token rate, lower is better."
    if report.get("normalized"):
        notes.append(
            "Scored with --normalize: letter case, spacing around punctuation and thousands commas do not count."
        )
    if "against" in report:
        notes.append("p: how often swapping the two systems' sentences at random gives so large a difference.")
    if decreases := report.get("relative_decrease"):
        parts = [
            f"{METRIC_TITLES[key]} {'undefined' if value is None else f'{value:.1f}%'}"
            for key, value in decreases.items()
        ]
        notes.append(f"Relative decrease from test to LCD: {', '.join(parts)}.")
    return notes


def format_report(report: Mapping[str, Any]) -> str:
    return "\n".join([markdown_table(report_rows(report)), "", *report_notes(report)])
