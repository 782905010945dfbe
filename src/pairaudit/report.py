"""An audit of pairs for the terminal, and as a page with plots."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pairaudit.audit import RARE_SHARE, TypedPair
from pairaudit.biases import FALSE_DISCOVERY_RATE, HIGH_OVERLAP
from pairaudit.perturbations import TYPES
from tablelogic.errors import shorten
from tablelogic.io.markdown import escaped, markdown_table
from tablelogic.pages import bar_chart, render

_SIDES = ("seeds", "revisions")
_PAIRS_SHOWN = 5
_LABELS_PLOTTED = 12


class Section(NamedTuple):
    title: str
    rows: list[list[str]]
    note: str
    chart: dict[str, Any] | None = None


def format_audit(audit: Mapping[str, Any], top: int) -> str:
    parts = [_summary(audit)]
    for title, rows, note, _ in _sections(audit, top):
        parts += [f"## {title}", *([markdown_table(rows)] if len(rows) > 1 else []), escaped(note)]
    advice = "\n".join(f"- {escaped(line)}" for line in audit["advice"])
    return "\n\n".join([*parts, "## What to collect next", advice])


def render_audit(audit: Mapping[str, Any], pairs: Sequence[TypedPair], title: str, top: int) -> str:
    by_type = {name: [pair for pair in pairs if pair.edit.type == name] for name in audit["types"]}
    shown = {name: list(map(_marked, found[:_PAIRS_SHOWN])) for name, found in by_type.items() if found}
    page, sections = Path(__file__).with_suffix(""), _sections(audit, top)
    return render(page, title, summary=_summary(audit), sections=sections, advice=_shareable(audit), examples=shown)


def _shareable(audit: Mapping[str, Any]) -> list[str]:
    """Return the advice without the folders of its files, since a page is passed on to others."""
    advice = audit["advice"]
    for origin in filter(None, (audit[key]["first"] for key in ("same_label", "same_words"))):
        advice = [line.replace(origin, Path(origin).name) for line in advice]
    return advice


def _summary(audit: Mapping[str, Any]) -> str:
    return f"{audit['pairs']:,} revisions of {audit['seeds']:,} seeds. In brackets: 95% intervals."


def _sections(audit: Mapping[str, Any], top: int) -> Iterator[Section]:
    yield _types(audit)
    yield _spans(audit)
    last = "second text" if audit["texts"] > 1 else "text"
    yield _bias(audit, "negation", "Negation", f'"no", "not" or "n\'t" in the {last}')
    if "overlap" in audit["biases"]:
        yield _bias(audit, "overlap", "Word overlap", f"over {HIGH_OVERLAP:.0%} of the {last}'s words in the first")
    yield _words(audit, top)


def _types(audit: Mapping[str, Any]) -> Section:
    rows = [["Type", "Pairs", "%", "Distinct edits", "Commonest edit"]]
    for name, kind in audit["types"].items():
        commonest = "".join(f"{_edit(edit['changes'])} ({edit['pairs']:,})" for edit in kind["commonest"][:1])
        rows.append([name, f"{kind['pairs']:,}", _interval(kind["share"]), f"{kind['distinct_edits']:,}", commonest])
    note = _diversity(audit)
    if audit["advice_from"] == "spans":
        note = "Too many pairs have no one type, so the diversity and the advice are those of the spans below."
    groups = [(name, f"n = {kind['pairs']:,}", [kind["share"]]) for name, kind in audit["types"].items()]
    return Section("Types of edit", rows, note, bar_chart("Pairs, %", groups))


def _spans(audit: Mapping[str, Any]) -> Section:
    mix = audit["spans"]
    rows, groups = [["Type", "Spans", "%", "Pairs with one, %", "Distinct edits", "Commonest edit"]], []
    for name, kind in mix["types"].items():
        commonest = "".join(f"{_edit(edit['changes'])} ({edit['spans']:,})" for edit in kind["commonest"][:1])
        figures = [f"{kind['spans']:,}", f"{kind['percent']:.1f}", _interval(kind["share_of_pairs"])]
        rows.append([name, *figures, f"{kind['distinct_edits']:,}", commonest])
        groups.append((name, f"n = {kind['spans']:,}", [{"score": kind["percent"]}]))
    note = f"{mix['spans']:,} spans, {mix['spans'] / audit['pairs']:.1f} a pair. {_diversity(mix)}"
    return Section("Types of edited span", rows, note, bar_chart("Spans, %", groups))


def _diversity(mix: Mapping[str, Any]) -> str:
    missing, rare = (", ".join(mix[key]) or "none" for key in ("missing_types", "rare_types"))
    return (
        f"Diversity: that of {mix['effective_types']:.1f} equally common types, of {len(TYPES)}. "
        f"Missing: {missing}. Under {RARE_SHARE:.0%}: {rare}."
    )


def _bias(audit: Mapping[str, Any], name: str, title: str, cue: str) -> Section:
    bias = audit["biases"][name]
    if bias["label"] is None:
        return Section(title, [], f"No example has {cue}.")
    rows, groups = [["Label", "All data, %", "Seeds", "%", "Revisions", "%"]], []
    for label, base in audit["labels"].items():
        shares = [bias[side]["labels"].get(label) for side in _SIDES]
        rows.append([label, f"{base:.1f}"])
        for side, part in zip(_SIDES, shares, strict=True):
            rows[-1] += [f"{part['count']:,} of {bias[side]['examples']:,}", _interval(part)] if part else ["none", ""]
        groups.append((label, f"all: {base:.0f}%", [part or {"score": 0} for part in shares]))
    note = f"Examples with {cue}. "
    note += (
        f"The edits strengthen their tie to {bias['label']!r}." if bias["strengthened"] else "No tie is strengthened."
    )
    if change := bias["change"]:
        if bias["strengthened"] and change["score"] <= 0:
            note += " It covers more of the data."
        note += f" The share of {bias['label']!r} changes by {_interval(change, '+')} points"
        note += ", which alone could be chance." if change["low"] < 0 < change["high"] else "."
    chart = bar_chart("Labels of these examples, %", groups, _SIDES) if len(groups) <= _LABELS_PLOTTED else None
    return Section(title, rows, note, chart)


def _words(audit: Mapping[str, Any], top: int) -> Section:
    rows = [["Word", "In text", "Label", "Seeds", "Revisions", "Edits towards", "Edits away"]]
    for word in audit["words"][:top]:
        counts = [f"{word[side]['count']:,} of {word[side]['examples']:,}" for side in _SIDES]
        edits = [f"{word[key]:,}" for key in ("towards", "away")]
        rows.append([shorten(word["word"], 30), str(word["text"] + 1), word["label"], *counts, *edits])
    note = f"Ties that the edits strengthened, at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}: "
    return Section("Other words", rows, f"{note}{len(audit['words']):,}.")


def _interval(score: Mapping[str, float], sign: str = "") -> str:
    return f"{score['score']:{sign}.1f} [{score['low']:{sign}.1f}, {score['high']:{sign}.1f}]"


def _edit(changes: Sequence[tuple[str, str]]) -> str:
    steps = [f"{old} → {new}" if old and new else f"+ {new}" if new else f"− {old}" for old, new in changes]
    return shorten("; ".join(steps), 40) or "no word changed"


def _marked(pair: TypedPair) -> dict[str, Any]:
    """Split each text into pieces of what stays, what is removed and what is added."""
    texts = []
    for number, text in enumerate(pair.seed.texts):
        pieces, end = [], 0
        for change in (change for change in pair.edit.changes if change.text == number):
            pieces.append((text[end : change.seed_span[0]], change.before, change.after))
            end = change.seed_span[1]
        texts.append([*pieces, (text[end:], "", "")])
    return {"labels": f"{pair.seed.label} → {pair.revision.label}", "texts": texts}
