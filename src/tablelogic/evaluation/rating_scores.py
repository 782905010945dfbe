"""Each system's accuracy as its raters judged it, and how far they agree."""

from collections.abc import Mapping, Sequence
from math import comb
from statistics import fmean
from typing import Any

import numpy as np

from tablelogic.evaluation.bootstrap import paired_test
from tablelogic.evaluation.proportions import share
from tablelogic.evaluation.rating_answers import Answers
from tablelogic.evaluation.rating_sheets import Key
from tablelogic.evaluation.report import score_cell
from tablelogic.io.markdown import markdown_table

RATINGS_VERSION = 1


def build_ratings(key: Key, raters: Mapping[str, Answers]) -> dict[str, Any]:
    """Score the systems, as JSON-ready data. A sentence scores the share of its raters who said yes."""
    votes = {name: [answers[name] for answers in raters.values() if name in answers] for name in key.items}
    scores: dict[str, dict[str, dict[int, float]]] = {name: {one: {} for one in key.systems} for name in key.test_sets}
    for name, item in key.items.items():
        for system in item.systems if votes[name] else ():
            scores[item.test_set][system][item.record] = fmean(votes[name])
    return {
        "format_version": RATINGS_VERSION,
        "rows": len(key.items),
        "unrated": [name for name, its in votes.items() if not its],
        "answers": {name: len(answers) for name, answers in raters.items()},
        "results": {name: _results(by_system, key.seed) for name, by_system in scores.items()},
        "agreement": agreement(list(votes.values())),
    }


def _results(by_system: Mapping[str, Mapping[int, float]], seed: int) -> dict[str, Any]:
    results, first = {}, next(iter(by_system.values()))
    for system, scores in by_system.items():
        results[system] = result = dict[str, Any](examples=len(scores), accuracy=None, difference=None)
        if scores:
            result["accuracy"] = share(sum(scores.values()), len(scores))
        if scores is not first and (both := sorted(scores.keys() & first.keys())):
            ours, theirs = (np.array([[side[record], 1] for record in both]) for side in (scores, first))
            result["difference"] = paired_test(ours, theirs, lambda sums: {"": 100 * sums[0] / sums[1]}, seed)[""]
    return results


def agreement(votes: Sequence[Sequence[bool]]) -> dict[str, Any] | None:
    """Return the raters' agreement on rows with several answers. Krippendorff's alpha allows for skipped rows."""
    if not (counts := [(sum(row), len(row) - sum(row)) for row in votes if len(row) > 1]):
        return None
    all_yes, all_no = map(sum, zip(*counts, strict=True))
    seen = sum(yes * no / (yes + no - 1) for yes, no in counts)
    by_chance = all_yes * all_no / (all_yes + all_no - 1)
    return {
        "rows": len(counts),
        "percent": 100 * fmean(1 - yes * no / comb(yes + no, 2) for yes, no in counts),
        "alpha": 1 - seen / by_chance if by_chance else None,
    }


def format_ratings(ratings: Mapping[str, Any]) -> str:
    rows = [["Set", "System", "Examples", "Correct, %", "Less the first system"]]
    for name, results in ratings["results"].items():
        for system, result in results.items():
            cells = [score_cell(result[part]) if result[part] else "" for part in ("accuracy", "difference")]
            rows.append([name, system, f"{result['examples']:,}", *cells])
    notes = [
        f"{len(ratings['answers'])} sheet(s) gave {sum(ratings['answers'].values()):,} answers on {ratings['rows']:,} "
        f"rows; {len(ratings['unrated']):,} row(s) have none. In brackets: 95% intervals."
    ]
    if found := ratings["agreement"]:
        alpha = "undefined, since all answers are the same" if found["alpha"] is None else f"{found['alpha']:.2f}"
        notes.append(
            f"Two raters agree on {found['percent']:.1f}% of the {found['rows']:,} rows with several answers. "
            f"Krippendorff's alpha: {alpha}."
        )
    else:
        notes.append("No row has two answers, so agreement is unknown.")
    return "\n".join([markdown_table(rows), "", *notes])
