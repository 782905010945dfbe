"""What a set of pairs can teach a model, and which edits to collect next. It needs no model."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from pairaudit.biases import cue_bias, has_high_overlap, has_negation, tied_words
from pairaudit.examples import Cluster, Example, examples_of, words_in
from pairaudit.perturbations import OTHER, TYPES, Perturbation, perturbation
from tablelogic.errors import InputError, shorten
from tablelogic.evaluation.proportions import share

AUDIT_VERSION = 1
RARE_SHARE = 0.05
_AIM_SHARE = 0.1
_EDITS_KEPT = 3
_WORDS_IN_ADVICE = 5
_HOW_TO = {
    "negation": 'add or remove "not" or "never"',
    "quantifier": 'change an amount, as from "many" to "three"',
    "lexical": "swap a word for another of its kind",
    "insert": "only add words",
    "delete": "only remove words",
    "resemantic": "reword a phrase",
}
_CUES = {"negation": "a negation", "overlap": "high word overlap"}


class TypedPair(NamedTuple):
    seed: Example
    revision: Example
    edit: Perturbation


def typed_pairs(clusters: Sequence[Cluster]) -> list[TypedPair]:
    return [
        TypedPair(seed, revision, perturbation(seed.texts, revision.texts))
        for seed, revisions in tqdm(clusters, "Typing edits", leave=False, delay=2, disable=None)
        for revision in revisions
    ]


def build_audit(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    """JSON-ready. A seed counts once, however many rows repeat it."""
    if not pairs:
        raise InputError("the set has no revisions, and an audit needs pairs")
    by_seed: dict[Example, list[Example]] = defaultdict(list)
    for seed, revision, _ in pairs:
        by_seed[seed._replace(origin="")].append(revision)
    clusters = [Cluster(seed, tuple(revisions)) for seed, revisions in by_seed.items()]
    labels = Counter(example.label for example in examples_of(clusters))
    base = {label: labels[label] / labels.total() for label in sorted(labels)}
    biases = {"negation": cue_bias(clusters, has_negation, base)}
    if len(pairs[0].seed.texts) > 1:
        biases["overlap"] = cue_bias(clusters, has_high_overlap, base)
    counts = Counter(pair.edit.type for pair in pairs)
    audit = {
        "format_version": AUDIT_VERSION,
        "pairs": len(pairs),
        "seeds": len(clusters),
        "texts": len(pairs[0].seed.texts),
        "labels": {label: 100 * part for label, part in base.items()},
        "same_label": _where([pair for pair in pairs if pair.seed.label == pair.revision.label]),
        "same_words": _where([pair for pair in pairs if not pair.edit.changes]),
        "types": _types(pairs),
        "effective_types": _effective_number([counts[name] for name in TYPES]),
        "missing_types": [name for name in TYPES if not counts[name]],
        "rare_types": [name for name in TYPES if 0 < counts[name] < RARE_SHARE * len(pairs)],
        "biases": biases,
        "words": tied_words(clusters, base),
    }
    return audit | {"advice": list(_advice(audit)) or ["Every type is there and no cue got stronger. Keep this mix."]}


def _where(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    return {"pairs": len(pairs), "first": pairs[0].revision.origin if pairs else None}


def _types(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    edits: dict[str, Counter[tuple[tuple[str, str], ...]]] = {name: Counter() for name in (*TYPES, OTHER)}
    for _, _, edit in pairs:
        edits[edit.type][tuple((_plain(change.before), _plain(change.after)) for change in edit.changes)] += 1
    return {
        name: {
            "pairs": seen.total(),
            "share": share(seen.total(), len(pairs)),
            "distinct_edits": len(seen),
            "commonest": [{"changes": changes, "pairs": count} for changes, count in seen.most_common(_EDITS_KEPT)],
        }
        for name, seen in edits.items()
    }


def _plain(text: str) -> str:
    return " ".join(words_in(text))


def _effective_number(counts: Sequence[int]) -> float:
    """How many equally common types would be as diverse: the exponential of the entropy."""
    shares = [count / sum(counts) for count in counts if count]
    return math.exp(-sum(part * math.log(part) for part in shares)) if shares else 0


def _advice(audit: Mapping[str, Any]) -> Iterator[str]:
    scarce = {name: audit["types"][name]["pairs"] for name in audit["missing_types"] + audit["rare_types"]}
    # What is collected also adds to the whole.
    aim = math.ceil(_AIM_SHARE * (audit["pairs"] - sum(scarce.values())) / (1 - _AIM_SHARE * len(scarce)))
    for name, count in sorted(scarce.items(), key=lambda item: item[1]):
        yield f"Collect {aim - count:,} more of the type {name} ({_HOW_TO[name]}), to bring it to {_AIM_SHARE:.0%}."
    for name, bias in audit["biases"].items():
        if bias["strengthened"]:
            yield (
                f"The edits tie {_CUES[name]} more closely to the label {bias['label']!r}. It would take "
                f"{bias['to_balance']:,} examples with {_CUES[name]} and another label to undo the tie."
            )
    if words := audit["words"][:_WORDS_IN_ADVICE]:
        named = ", ".join(dict.fromkeys(f"{shorten(word['word'], 30)!r} ({word['label']})" for word in words))
        yield f"Unless they truly decide the label, use these words under other labels too: {named}."
    for key, fault in (("same_label", "keep their seed's label"), ("same_words", "change no word")):
        if count := audit[key]["pairs"]:
            yield f"Look at the revisions that {fault}: {count:,}, the first at {audit[key]['first']}."
