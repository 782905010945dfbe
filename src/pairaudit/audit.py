"""What a set of pairs can teach a model, and which edits to collect next. It needs no model."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from pairaudit.biases import cue_bias, has_high_overlap, has_negation, tied_words
from pairaudit.examples import Cluster, Example, examples_of, words_in
from pairaudit.perturbations import OTHER, TYPES, Perturbation, perturbation
from pairaudit.spans import Span, typed_spans
from tablelogic.errors import InputError, shorten
from tablelogic.evaluation.proportions import share

AUDIT_VERSION = 1
RARE_SHARE = 0.05
_AIM_SHARE = 0.1
_MAX_UNTYPED = 0.2  # of the pairs that change a word; beyond it their mix says too little to advise from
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
    spans: list[Span]


def typed_pairs(clusters: Sequence[Cluster]) -> list[TypedPair]:
    return [
        TypedPair(seed, revision, perturbation(seed.texts, revision.texts), typed_spans(seed.texts, revision.texts))
        for seed, revisions in tqdm(clusters, "Typing edits", leave=False, delay=2, disable=None)
        for revision in revisions
    ]


def build_audit(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    """Audit typed pairs, as JSON-ready data. A seed counts once, however many rows repeat it."""
    if not pairs:
        raise InputError("the set has no revisions, and an audit needs pairs")
    by_seed: dict[Example, list[Example]] = defaultdict(list)
    for seed, revision, *_ in pairs:
        by_seed[seed._replace(origin="")].append(revision)
    clusters = [Cluster(seed, tuple(revisions)) for seed, revisions in by_seed.items()]
    labels = Counter(example.label for example in examples_of(clusters))
    base = {label: labels[label] / labels.total() for label in sorted(labels)}
    biases = {"negation": cue_bias(clusters, has_negation, base)}
    if len(pairs[0].seed.texts) > 1:
        biases["overlap"] = cue_bias(clusters, has_high_overlap, base)
    counts = Counter(pair.edit.type for pair in pairs)
    edited = [pair.edit.type for pair in pairs if pair.spans]
    audit = {
        "format_version": AUDIT_VERSION,
        "pairs": len(pairs),
        "seeds": len(clusters),
        "texts": len(pairs[0].seed.texts),
        "labels": {label: 100 * part for label, part in base.items()},
        "same_label": _where([pair for pair in pairs if pair.seed.label == pair.revision.label]),
        "same_words": _where([pair for pair in pairs if not pair.edit.changes]),
        "types": _types(pairs),
        **_diversity(counts),
        "spans": _spans(pairs),
        "advice_from": "spans" if edited.count(OTHER) > _MAX_UNTYPED * len(edited) else "pairs",
        "biases": biases,
        "words": tied_words(clusters, base),
    }
    return audit | {"advice": list(_advice(audit)) or ["Every type is there and no cue got stronger. Keep this mix."]}


def _where(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    return {"pairs": len(pairs), "first": pairs[0].revision.origin if pairs else None}


def _types(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    edits: dict[str, Counter[tuple[tuple[str, str], ...]]] = {name: Counter() for name in (*TYPES, OTHER)}
    for _, _, edit, _ in pairs:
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


def _spans(pairs: Sequence[TypedPair]) -> dict[str, Any]:
    edits: dict[str, Counter[tuple[str, str]]] = {name: Counter() for name in (*TYPES, OTHER)}
    for kind, change, _ in (span for pair in pairs for span in pair.spans):
        edits[kind][_plain(change.before), _plain(change.after)] += 1
    counts = Counter({name: seen.total() for name, seen in edits.items()})
    holders = Counter(kind for pair in pairs for kind in {span.type for span in pair.spans})
    types = {
        name: {
            "spans": counts[name],
            # Spans of one pair are not independent, so this share has no interval.
            "percent": 100 * counts[name] / max(counts.total(), 1),
            "pairs": holders[name],
            "share_of_pairs": share(holders[name], len(pairs)),
            "distinct_edits": len(seen),
            "commonest": [{"changes": [change], "spans": count} for change, count in seen.most_common(_EDITS_KEPT)],
        }
        for name, seen in edits.items()
    }
    return {"spans": counts.total(), "types": types, **_diversity(counts), "negated_side": _negated_side(pairs)}


def _negated_side(pairs: Sequence[TypedPair]) -> dict[str, Any] | None:
    """Find the label whose side of a pair most often has more negations. Most long texts have one somewhere."""
    towards, away = Counter[str](), Counter[str]()
    for seed, revision, _, spans in pairs:
        if seed.label != revision.label and (gained := sum(span.negations for span in spans)):
            towards[(revision if gained > 0 else seed).label] += 1
            away[(seed if gained > 0 else revision).label] += 1
    if not towards:
        return None
    label = max(sorted(towards), key=lambda label: towards[label] - away[label])
    is_tied = share(towards[label], towards[label] + away[label])["low"] > 50
    return {"label": label, "towards": towards[label], "away": away[label], "is_tied": is_tied}


def _diversity(counts: Counter[str]) -> dict[str, Any]:
    return {
        "effective_types": _effective_number([counts[name] for name in TYPES]),
        "missing_types": [name for name in TYPES if not counts[name]],
        "rare_types": [name for name in TYPES if 0 < counts[name] < RARE_SHARE * counts.total()],
    }


def _plain(text: str) -> str:
    return " ".join(words_in(text))


def _effective_number(counts: Sequence[int]) -> float:
    """Return how many equally common types would be as diverse: the exponential of the entropy."""
    shares = [count / sum(counts) for count in counts if count]
    return math.exp(-sum(part * math.log(part) for part in shares)) if shares else 0


def _advice(audit: Mapping[str, Any]) -> Iterator[str]:
    unit = audit["advice_from"]
    mix, more = (audit["spans"], "more spans") if unit == "spans" else (audit, "more")
    scarce = {name: mix["types"][name][unit] for name in mix["missing_types"] + mix["rare_types"]}
    # What is collected also adds to the whole.
    aim = math.ceil(_AIM_SHARE * (mix[unit] - sum(scarce.values())) / (1 - _AIM_SHARE * len(scarce)))
    for name, count in sorted(scarce.items(), key=lambda item: item[1]):
        yield f"Collect {aim - count:,} {more} of the type {name} ({_HOW_TO[name]}), to bring it to {_AIM_SHARE:.0%}."
    if unit == "spans" and (side := mix["negated_side"]) and side["is_tied"]:
        yield (
            f"The edits leave more negations on the side labelled {side['label']!r} in {side['towards']:,} pairs, and "
            f"fewer in {side['away']:,}. Reach other labels by negating too, or a model can count negations."
        )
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
