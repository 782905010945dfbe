"""Finds the rows that sum up other rows. A label or a blank makes a row a candidate, and its numbers decide."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import reduce

from tablelogic import lexicon
from tablelogic.errors import shorten, warn
from tablelogic.tables.body import Amounts, Body, CellChoices, MemoryBody, Row
from tablelogic.tables.numbers import Quantity, likeliest_mark, read_any_number, read_number
from tablelogic.tables.stats import FIRST_ROWS

LABEL_COLUMNS = 3
FOOTER_ROWS = 5
MAX_CANDIDATES = 100_000
_COLUMNS_TRIED = 4
_LEVELS = 3  # of subtotals
_FEW_REPEATS = 100
_NEIGHBOURS = 20
_TOLERANCE = Decimal("0.005")
_BLANKS = frozenset({"", "NULL", "\\N"})


def _any_of(name: str) -> str:
    return "|".join(sorted(lexicon.words(f"reading.{name}")))


_WORD = f"(sub)?({_any_of('totals')}|t o t a l)"
_HAS_TOTAL = f"(^|[^a-z0-9_]){_WORD}([^a-z0-9_]|$)|^ *gesamt|{_any_of('totals_within_words')}"
_ONLY_TOTAL = re.compile(
    rf"\W*(({_any_of('total_qualifiers')})\W*)?({_WORD}|gesamt|{_any_of('totals_within_words')})\W*", re.IGNORECASE
)

Summary = Callable[[Amounts], Decimal]
_SUMMARIES: dict[str, Summary] = {
    rf"({_any_of('sums')})\b": lambda parts: parts.total,
    rf"({_any_of('averages')})\b": lambda parts: parts.total / parts.size,
    rf"({_any_of('maxima')})\W*$": lambda parts: parts.greatest,
    rf"({_any_of('minima')})\W*$": lambda parts: parts.least,
}
_SUM, _MEAN, *_EXTREMES = _SUMMARIES.values()


class _Cue(Enum):
    """Why a row may be a total. The weaker the cue, the more its numbers must show."""

    BARE = auto()  # "Subtotal"
    WORDED = auto()  # "North Total", but also "Total Energies"
    BLANK = auto()  # an empty label, as SQL's ROLLUP leaves
    FOOTER = auto()  # "Average", or no label at all, at the top or bottom


@dataclass(frozen=True, eq=False)
class _Candidate:
    position: int
    row: Row
    cue: _Cue
    label: str = ""
    summary: Summary = _SUM


def find_totals(header: Row, body: Body, decimal: str, trust_labels: bool) -> set[int]:
    """Return the positions of totals, subtotals, and rows of averages, maxima or minima at the top or bottom.

    With `trust_labels`, a row that is labelled as a total need not add up.
    """
    if (size := len(body.rows)) < 2:
        return set()
    head = MemoryBody(body.rows[:FIRST_ROWS], body.cell_types)
    labels = {at: body.count_cells(at, f"{_HAS_TOTAL}|^ *world *$") for at in range(min(LABEL_COLUMNS, len(header)))}
    worlds = {at: {cell for cell in labels[at] if cell.lower() == "world"} for at in labels}
    worlds = {at: cells for at, cells in worlds.items() if cells and _holds_places(header[at], body.cells(at))}
    totals = {*body.find(worlds, MAX_CANDIDATES), *(at for at in (0, size - 1) if _is_margin(header, body, at))}

    candidates = _candidates(body, _cues(labels, head, size, decimal), with_edges=True)
    totals |= _confirmed(candidates, body, decimal)
    if size <= FIRST_ROWS:
        totals |= _scattered_rollups(head.rows, body.cell_types, decimal)
    doubted = []
    for one in candidates:
        is_repeated = any(counts[one.label] > 1 for counts in labels.values())
        if one.position in totals or not (one.cue is _Cue.BARE or (one.cue is _Cue.WORDED and not is_repeated)):
            continue
        if trust_labels or _looks_like_a_total(one, head.rows, size):
            totals.add(one.position)
        elif one.cue is _Cue.BARE or one.position == size - 1:
            doubted.append(one.label)
    if doubted:
        warn(
            f"A row is labelled {shorten(doubted[0], 50)!r} but does not add up, so it is kept. "
            "To leave it out, pass --totals drop (totals= in Python)."
        )
    return totals


def is_total_label(cell: str) -> bool:
    """Return whether a cell says no more than "Total", "Grand total" or the like."""
    return bool(_ONLY_TOTAL.fullmatch(cell))


def margin_columns(header: Row, rows: Sequence[Row]) -> list[int]:
    """Return a pivot table's margins: the columns headed "All", where the last row is labelled so too."""
    margins = [at for at, name in enumerate(header) if at > 2 and name.lower().rpartition(" ")[2] == "all"]
    return margins if margins and len(rows) > 1 and rows[-1][0].lower() == "all" else []


def _cues(labels: dict[int, Counter[str]], head: Body, size: int, decimal: str) -> CellChoices:
    """Return the cells that make a row a candidate. Blanks and frequent labels must prove that in the first rows."""
    cues: dict[int, set[str]] = {at: set() for at in labels}
    frequent = [(at, _BLANKS) for at in labels]
    for at, counts in labels.items():
        for cell, count in counts.items():
            if 2 * count > size or cell.lower() == "world":  # what most rows share is a category
                continue
            if count <= _FEW_REPEATS or is_total_label(cell):
                cues[at].add(cell)
            else:
                frequent.append((at, frozenset([cell])))
    for at, cells in frequent:
        if len(rows := head.find({at: cells}, FIRST_ROWS)) > 1:
            trial = cues | {at: cues[at] | cells}
            if 2 * len(_confirmed(_candidates(head, trial), head, decimal).intersection(rows)) > len(rows):
                cues = trial
    return cues


def _candidates(body: Body, cues: CellChoices, with_edges: bool = False) -> list[_Candidate]:
    size, positions = len(body.rows), body.find(cues, MAX_CANDIDATES)
    if len(positions) == MAX_CANDIDATES:
        warn(f"{MAX_CANDIDATES:,} or more rows are labelled as totals, too many to check, so they are kept.")
        cues, positions = {}, []
    found = {}
    for position in positions:
        row = body.rows[position]
        label = max((row[at] for at in cues if row[at] in cues[at]), key=lambda cell: cell not in _BLANKS)
        found[position] = _labelled(position, row, label)
    for position in {0, *range(size)[-FOOTER_ROWS:]} - found.keys() if with_edges else ():
        row = body.rows[position]
        late_labels = ((at, cell) for at, cell in enumerate(row) if at >= LABEL_COLUMNS)
        summaries = (
            (cell, how)
            for start, how in _SUMMARIES.items()
            for cell in row[:LABEL_COLUMNS]
            if re.match(start, cell, re.I)
        )
        if label := next((cell for at, cell in late_labels if _is_lone_label(body, at, cell)), ""):
            found[position] = _labelled(position, row, label)
        elif summary := next(summaries, None):
            found[position] = _Candidate(position, row, _Cue.FOOTER, *summary)
        elif position == size - 1 and not row[0]:
            found[position] = _Candidate(position, row, _Cue.FOOTER)
    return [found[position] for position in sorted(found)]


def _labelled(position: int, row: Row, label: str) -> _Candidate:
    cue = _Cue.BLANK if label in _BLANKS else _Cue.BARE if is_total_label(label) else _Cue.WORDED
    return _Candidate(position, row, cue, label)


def _is_lone_label(body: Body, column: int, cell: str) -> bool:
    return bool(re.search(_HAS_TOTAL, cell, re.IGNORECASE)) and len(body.find({column: {cell}}, 2)) == 1


def _confirmed(candidates: Sequence[_Candidate], body: Body, decimal: str) -> set[int]:
    """Return the candidates that add up, where that is no coincidence: most with the same cue must add up too."""
    sizes = _adding_up(candidates, body, decimal)
    if not (telling := {one for one, size in sizes.items() if size > 1}):  # any row may equal its neighbour
        return set()
    groups = defaultdict(list)
    for one in candidates:
        groups[one.cue, one.label if one.cue is _Cue.BARE else ""].append(one)
    totals = [one for one in telling if one.cue is _Cue.FOOTER or one.position in (0, len(body.rows) - 1)]
    for (cue, _), members in groups.items():
        hits = [one for one in members if one in sizes]
        if cue is _Cue.BARE and 2 * len(hits) >= len(members):
            totals += members
        elif 2 * len(hits) > len(members) and len(telling if cue is _Cue.BLANK else sizes) > 1:
            totals += hits
    return {one.position for one in totals}


def _adding_up(candidates: Sequence[_Candidate], body: Body, decimal: str) -> dict[_Candidate, int]:
    """Return the candidates that sum up rows above or below them, each with the number of those rows."""
    if not candidates:
        return {}
    cells = list(zip(*(one.row for one in candidates), strict=True))
    marks = [
        likeliest_mark([*column, *(row[at] for row in body.rows[:_NEIGHBOURS])], decimal)
        for at, column in enumerate(cells)
    ]
    numbers = [[read_number(cell, mark) for cell in column] for column, mark in zip(cells, marks, strict=True)]
    if not (tried := [at for at, column in enumerate(numbers) if any(column)][:_COLUMNS_TRIED]):
        return {}
    claims = dict(zip(candidates, zip(*(numbers[at] for at in tried), strict=True), strict=True))
    cuts = [one.position for one in candidates]
    runs = list(zip(*(body.amounts_between(cuts, at, marks[at]) for at in tried), strict=True))
    sizes: dict[_Candidate, int] = {}
    # Subtotals may stand above their rows and the grand total below, so the way down is taken twice.
    for step in (1, -1, 1):
        if len(sizes) < len(candidates):
            _walk(zip(candidates[::step], runs[::step], strict=False), claims, sizes, is_downward=step > 0)
    # A grand total may stand anywhere, once the rows are sorted by name or a database has shuffled them.
    unsettled = [one for one in candidates if one not in sizes]
    others = [_as_amounts(claims[one]) for one in unsettled if one.cue is not _Cue.BARE]
    rest = [reduce(Amounts.merge, column) for column in zip(*runs, *others, strict=True)]
    grand = (one for one in unsettled if one.cue is _Cue.BARE and _sums_up(one, claims[one], rest))
    return sizes | dict.fromkeys(grand, max(parts.size for parts in rest))


def _as_amounts(claims: Sequence[Quantity | None]) -> list[Amounts]:
    return [Amounts(1, *[claim.amount] * 3) if claim else Amounts() for claim in claims]


def _walk(
    steps: Iterable[tuple[_Candidate, Sequence[Amounts]]],
    claims: dict[_Candidate, tuple[Quantity | None, ...]],
    sizes: dict[_Candidate, int],
    is_downward: bool,
) -> None:
    """Add to `sizes` the candidates that sum up the rows passed on the way to them."""
    nothing = [Amounts()] * _COLUMNS_TRIED
    # The rows since the last candidate, those since the last total of each level, and all so far.
    spans: list[Sequence[Amounts]] = [nothing] * (_LEVELS + 2)
    for one, run in steps:
        spans = [list(map(Amounts.merge, span, run)) for span in spans]
        levels = range(len(spans))
        if one.cue is _Cue.FOOTER:
            levels = levels[-1:] if is_downward or not one.position else range(0)
        level = next((level for level in levels if _sums_up(one, claims[one], spans[level])), None)
        if level is not None:
            sizes.setdefault(one, max(parts.size for parts in spans[level]))
        if one in sizes:
            closed = min(level or 1, _LEVELS) + 1
            spans[:closed] = [nothing] * closed
        else:
            own = _as_amounts(claims[one])
            spans = [nothing, *(list(map(Amounts.merge, span, own)) for span in spans[1:])]


def _sums_up(one: _Candidate, claims: Sequence[Quantity | None], span: Sequence[Amounts]) -> bool:
    pairs = [(claim, parts) for claim, parts in zip(claims, span, strict=False) if claim]
    agreeing = sum(_agrees(claim, parts, one.summary) for claim, parts in pairs)
    if not agreeing or one.cue is _Cue.BARE:
        return bool(agreeing)
    if one.cue is not _Cue.FOOTER:
        # A total's other figures may be averages, years or counts of distinct things, but nothing beyond those.
        return agreeing > sum(_is_out_of_reach(claim, parts) for claim, parts in pairs)
    if one.summary in _EXTREMES:  # somebody called Max may well have one top mark, but hardly every one
        return agreeing >= max(2, len(pairs))
    if " " in one.label and len(pairs) == 1:  # one figure that comes close is too little against "All Apologies"
        ((claim, parts),) = pairs
        return abs(one.summary(parts) - claim.amount) <= Decimal("0.5").scaleb(int(claim.amount.as_tuple().exponent))
    if one.label:
        return 2 * agreeing > len(pairs)
    return agreeing == len(pairs) and max(parts.size for parts in span) > 2


def _agrees(claim: Quantity, parts: Amounts, summary: Summary) -> bool:
    """Return whether the number is that summary of the parts, as far as rounding allows."""
    if not claim.amount or not parts.size:
        return False
    if parts.size == 1:
        return claim.amount == parts.total
    last_digit = int(claim.amount.as_tuple().exponent)
    is_rounded = summary is _SUM and (last_digit < 0 or claim.unit == "%")
    rounding = Decimal(parts.size).sqrt().scaleb(last_digit) * Decimal("0.75") if is_rounded else 0
    return abs(summary(parts) - claim.amount) <= max(rounding, _TOLERANCE * abs(claim.amount))


def _is_out_of_reach(claim: Quantity, parts: Amounts) -> bool:
    is_within = min(parts.least, parts.total) <= claim.amount <= max(parts.greatest, parts.total)
    return bool(parts.size) and not is_within and not _agrees(claim, parts, _SUM)


def _looks_like_a_total(one: _Candidate, head: Sequence[Row], size: int) -> bool:
    """Return whether a row that does not add up is the largest, and leaves empty what other rows fill."""
    is_at_edge = not 0 < one.position < size - 2
    if one.label[0] in "([" or not (one.cue is _Cue.BARE or (is_at_edge and _ONLY_TOTAL.match(one.label))):
        return False
    if one.row.count(one.label) > 1:
        return True
    others = head[max(0, one.position - _NEIGHBOURS) : one.position] or head[1:_NEIGHBOURS]
    gaps = [at for at, cell in enumerate(one.row) if cell in ("", "-")]
    if not any(all(other[at] not in ("", "-") for other in others) for at in gaps):
        return False
    numbers = [(number.amount, at) for at, cell in enumerate(one.row) if (number := read_number(cell))]
    return all(amount >= Amounts.of((row[at] for row in others), ".").greatest for amount, at in numbers[:1])


def _holds_places(name: str, cells: Iterable[str]) -> bool:
    return bool(re.search(_any_of("places"), name, re.IGNORECASE)) and len(set(cells)) > 2


def _is_margin(header: Row, body: Body, position: int) -> bool:
    """Return whether a row is called "All", or "All regions" under "Region". Its means or medians cannot be checked."""
    row = body.rows[position]
    first, _, rest = row[0].lower().partition(" ")
    stem = header[0].lower()[:-1]  # "country" and "countries"
    return (
        first in lexicon.words("reading.margins")
        and (not rest or (len(stem) > 1 and rest.startswith(stem)))
        and len(body.find({0: {row[0]}}, 2)) == 1
        and len(labels := set(body.cells(0))) > 2
        and lexicon.words("reading.shares").isdisjoint(map(str.lower, labels))
        and any(map(read_any_number, row))
    )


def _scattered_rollups(rows: Sequence[Row], cell_types: list[set[type]], decimal: str) -> set[int]:
    """Return the rows with blank labels that are totals once the rows are sorted, as a database may not have them."""
    for width in range(2, min(LABEL_COLUMNS + 1, len(rows[0]))):
        if sum(row[width - 1] in _BLANKS for row in rows) < 2:
            continue
        order = sorted(range(len(rows)), key=lambda at: [(cell in _BLANKS, cell) for cell in rows[at][:width]])
        body = MemoryBody(rows, cell_types, order)
        candidates = _candidates(body, {width - 1: _BLANKS})
        if 2 * len(found := _confirmed(candidates, body, decimal)) > len(candidates):
            return {order[at] for at in found}
    return set()
