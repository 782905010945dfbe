"""The report as one HTML page: where each system fails, and on which node."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tablelogic.checking import verdict_on
from tablelogic.claims.kinds import logic_kind
from tablelogic.evaluation.report import Predictions, report_notes, report_rows
from tablelogic.evaluation.scored_example import ScoredExample
from tablelogic.evaluation.scores import METRIC_TITLES, Records, counts_of, has_references, metrics_of
from tablelogic.io.records import form_of
from tablelogic.language.forms import Form
from tablelogic.pages import bar_chart, render
from tablelogic.writing.context import stated_terms

MAX_FAILURES_SHOWN = 1_000
_NODES_IN_A_BAND = 5

Record = Mapping[str, Any]


class Failure(NamedTuple):
    system: str
    data: str
    kind: str
    caption: str
    pieces: list[tuple[str, bool]]
    """The printed form, each stretch with whether it is at fault."""
    sentence: str
    reference: str
    problems: list[str]
    faults: list[str]


def render_report(
    report: Mapping[str, Any], test_sets: Mapping[str, Records], systems: Mapping[str, Predictions]
) -> str:
    sections, failures, left_out = [], [], 0
    normalize = report.get("normalized", False)
    for name, records in test_sets.items():
        counts = [counts_of(records, predictions[name], normalize) for predictions in systems.values()]
        sections.append(_section(name, records, counts))
        for system, predictions in systems.items():
            found = list(_failures(system, name, records, predictions[name], normalize))
            failures += found[:MAX_FAILURES_SHOWN]
            left_out += len(found[MAX_FAILURES_SHOWN:])
    return render(
        "report",
        " against ".join(systems),
        rows=report_rows(report),
        notes=report_notes(report),
        systems=list(systems),
        sections=sections,
        failures=failures,
        left_out=left_out,
        fault_names=sorted({fault for failure in failures for fault in failure.faults}),
    )


def _section(name: str, records: Records, counts: Sequence[np.ndarray]) -> dict[str, Any]:
    forms = [form_of(record) for record in records]

    def grouped(keys_of: Callable[[Record, Form], Iterable[Any]]) -> list[tuple[Any, int, list[dict[str, float]]]]:
        members = defaultdict(list)
        for index, pair in enumerate(zip(records, forms, strict=True)):
            for key in set(keys_of(*pair)):
                members[key].append(index)
        return [
            (key, len(rows), [metrics_of(system[rows].sum(axis=0)) for system in counts])
            for key, rows in sorted(members.items())
        ]

    tables = {
        "Logic kind": grouped(lambda _, form: [logic_kind(form)]),
        "Edit type": grouped(lambda record, _: [str(record["edit"])] if record.get("edit") else []),
        "Operator": grouped(lambda _, form: (node.operator.name for node in form.root.calls())),
    }
    by_depth = grouped(lambda _, form: [form.root.depth()])
    by_size = grouped(lambda _, form: [sum(1 for _ in form.root.walk()) // _NODES_IN_A_BAND * _NODES_IN_A_BAND])
    with_references = has_references(records)

    def chart(axis: str, groups: Sequence[tuple[int, int, list[dict[str, float]]]], band: int) -> dict[str, Any]:
        bars = [
            (
                f"{key}–{key + band - 1}" if band > 1 else str(key),
                f"n = {size}",
                [{"score": each["mtr"] if with_references else 100 - each["logic_fidelity"]} for each in scores],
            )
            for key, size, scores in groups
        ]
        measure = "Mispredicted token rate" if with_references else "Rejected by the checker"
        return bar_chart(f"{measure}, %, by {axis}", bars)

    metrics = ("blec_star" if with_references else "blec", "logic_fidelity")
    return {
        "name": name,
        "metrics": {metric: METRIC_TITLES[metric] for metric in metrics},
        "tables": {title: groups for title, groups in tables.items() if groups},
        "charts": [chart("depth", by_depth, 1), chart("number of nodes", by_size, _NODES_IN_A_BAND)],
    }


def _failures(system: str, data: str, records: Records, sentences: Sequence[str], normalize: bool) -> Iterator[Failure]:
    for record, sentence in zip(records, sentences, strict=True):
        form, caption, reference = form_of(record), record.get("topic") or "", record.get("sent") or ""
        problems = verdict_on(form, sentence, caption, stated_terms(record)).problems
        metric = "BLEC*" if reference else "BLEC"
        attempt = ScoredExample.from_record(record, sentence, normalize)
        missing = attempt.blec_star_errors() if reference else attempt.blec_errors()
        if not problems and not missing:
            continue
        # Pieces number their nodes from 1, in the order of the walk.
        nodes = [(number, node) for number, (_, node) in enumerate(form.root.walk(), start=1)]
        faulty = {number for number, node in nodes if any(node == problem.node for problem in problems)}
        leaves = {number for number, node in nodes if not node.args}
        faulty_words = {number for number, (_, node) in enumerate(attempt.form.root.walk(), 1) if node.text in missing}
        pieces = [
            (text, node in faulty or (node in leaves and parent in faulty) or node in faulty_words)
            for text, node, parent in form.pieces()
        ]
        messages = [f"{problem.kind}: {problem.message}" for problem in problems]
        messages += [f"{metric}: {', '.join(dict.fromkeys(missing))}"] if missing else []
        faults = [problem.kind.value for problem in problems] + ([metric] if missing else [])
        messages = list(dict.fromkeys(messages))
        yield Failure(system, data, logic_kind(form), caption, pieces, sentence, reference, messages, faults)
