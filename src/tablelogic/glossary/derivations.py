"""Columns that only repeat what others say: copies, totals, ranks, codes and coarser versions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tablelogic.english.words import word_set
from tablelogic.glossary.amounts import is_rank
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.keys import Roles, having
from tablelogic.glossary.meanings import Role
from tablelogic.tables.stats import stride

Floats = NDArray[np.float64]
Derivation = tuple[Evidence, Sequence[Evidence]]

_MAX_COLUMNS = 40
_WIDEST_GAP = 10  # of the usual steps between values
_FEWEST_ROWS = 4
_ROUNDING_SLACK = 1.01
_RESULTS = word_set("total change difference margin net rate ratio share percentage per average / rank cumulative")


def derivations(roles: Roles, key: Sequence[Evidence]) -> dict[Evidence, list[Evidence]]:
    """Return each derived column, with those that it comes from."""
    measures = [column for column in having(roles, Role.MEASURE) if column.stats.variety > 2][:_MAX_COLUMNS]
    groupings = having(roles, Role.CATEGORY, Role.FLAG, Role.TIME, Role.IDENTIFIER, Role.LABEL)[:_MAX_COLUMNS]
    sources: dict[Evidence, list[Evidence]] = {}
    with np.errstate(all="ignore"):
        # A panel's groups may differ so much in size that they look like bands.
        found = [*_coarser(groupings, roles), *_bands([c for c in groupings if c not in key], measures)]
        found += sorted(_computed(measures), key=lambda derivation: not derivation[0].phrase.has(_RESULTS))
    for column, origins in found:
        # Of columns that each follow from the others, only one is derived.
        if not any(column in sources.get(origin, ()) for origin in origins):
            known = sources.setdefault(column, [])
            known += [origin for origin in origins if origin not in known]
    return sources


def _coarser(columns: Sequence[Evidence], roles: Roles) -> Iterator[Derivation]:
    """Yield the columns that another one fixes, such as a state's region or a date's year."""
    plainest_first = sorted(columns, key=lambda c: (roles[c] is Role.IDENTIFIER, c.is_number, -len(c.spellings[0])))
    for fine, coarse in permutations(plainest_first, 2):
        if fine.determines(coarse) or _is_part_of_date(coarse, fine, roles):
            yield coarse, [fine]


def _is_part_of_date(part: Evidence, date: Evidence, roles: Roles) -> bool:
    if roles[date] is not Role.TIME or date.is_number or not part.is_whole or part.stats.variety < 2:
        return False
    pairs = [(a, b) for a, b in zip(_sample(part), _sample(date), strict=True) if a is not None and b is not None]
    return bool(pairs) and any(all(a == getattr(b, name) for a, b in pairs) for name in ("year", "month", "day"))


def _bands(groupings: Sequence[Evidence], measures: Sequence[Evidence]) -> Iterator[Derivation]:
    """Yield the categories that are bands of a measure, such as age groups: each group has a range to itself."""
    for group in groupings:
        if 1 < group.stats.variety <= min(12, group.filled / 5) and group.size > 20 and group.chance_of_a_match < 0.9:
            numbers = {value: number for number, value in enumerate([None, *group.counts])}
            codes = np.array([numbers[value] for value in _sample(group)])
            for measure in measures:
                values = _floats(measure)
                rows = (codes > 0) & ~np.isnan(values)
                in_order = codes[rows][np.argsort(values[rows], kind="stable")]
                changes = np.flatnonzero(np.diff(in_order))
                if rows.sum() <= 20 or not 0 < len(changes) == len(set(in_order)) - 1:
                    continue
                steps = np.diff(np.sort(values[rows]))
                # Bands meet. Groups with a wide gap between them really differ.
                are_apart = steps[changes].all() and (steps[changes] <= _WIDEST_GAP * np.median(steps[steps > 0])).all()
                if are_apart:
                    yield group, [measure]


def _computed(measures: Sequence[Evidence]) -> Iterator[Derivation]:
    if len(measures) < 2:
        return
    values = np.array([_floats(column) for column in measures])
    yield from _same_order(measures, values)
    yield from _arithmetic(measures, values)


def _same_order(measures: Sequence[Evidence], values: Floats) -> Iterator[Derivation]:
    """Yield copies in any unit, ranks and running totals."""
    for first, second in combinations(range(len(measures)), 2):
        rows = ~np.isnan(values[first] + values[second])
        a, b = values[first][rows], values[second][rows]
        if len(a) < _FEWEST_ROWS or min(len(set(a)), len(set(b))) < 3:
            continue
        origin, column = sorted((measures[first], measures[second]), key=lambda c: (is_rank(c), not c.phrase.is_clear))
        steps = np.diff(b[np.lexsort((b, a))]), np.diff(b[np.lexsort((-b, a))])
        is_monotone = (steps[0] >= 0).all() or (steps[1] <= 0).all()
        if is_monotone and (is_rank(column) or np.ptp(a / a.sum() - b / b.sum()) < 1e-3 / len(a) or _is_linear(a, b)):
            yield column, [origin]
        for total, part, x, y in ((second, first, b, a), (first, second, a, b)):
            if stride(origin.size) == 1 and np.allclose(x / x[-1], np.cumsum(y) / y.sum(), atol=0.002, rtol=0):
                yield measures[total], [measures[part]]


def _is_linear(a: Floats, b: Floats) -> bool:
    return bool(len(a) > 9 and abs(np.corrcoef(a, b)[0, 1]) > 0.9999)


def _arithmetic(measures: Sequence[Evidence], values: Floats) -> Iterator[Derivation]:
    """Yield sums, differences, products and ratios of two columns, and sums of a run of neighbours."""
    pairs = list(combinations(range(len(measures)), 2))
    a, b = (values[list(side)] for side in zip(*pairs, strict=True))
    runs = [tuple(range(start, end)) for start, end in combinations(range(len(measures) + 1), 2) if end - start > 2]
    sums = np.array([values[list(run)].sum(axis=0) for run in runs]).reshape(-1, values.shape[1])
    results = np.concatenate([sums, a + b, a * b, a - b, b - a, a / b, b / a, 100 * a / b, 100 * b / a])
    parts = runs + pairs * 8
    sizes = np.abs(np.nan_to_num(values))
    found = []
    for target, column in enumerate(measures):
        slack = _rounding(column)
        if np.count_nonzero(sizes[target]) < _FEWEST_ROWS or np.nanstd(values[target]) < slack:
            continue
        allowed = slack + 1e-6 * sizes[target]
        probe = np.argmax(sizes[target])  # one row rules out nearly every formula
        for index in np.flatnonzero(np.abs(results[:, probe] - values[target][probe]) <= allowed[probe]):
            errors = np.abs(results[index] - values[target])
            known = np.isfinite(errors)
            is_idle = len(parts[index]) == 2 and not sizes[list(parts[index])].any(axis=1).all()
            if known.sum() >= _FEWEST_ROWS and (errors <= allowed)[known].all() and not is_idle:
                found.append((index, target))
    for index, target in sorted(found):
        if target not in parts[index]:
            yield measures[target], [measures[part] for part in parts[index]]


def _rounding(column: Evidence) -> float:
    """Return how far a figure may be from the exact one. Whole numbers are taken to be exact."""
    places = min(value.as_tuple().exponent for value in [*_sample(column), column.least] if value is not None)
    return 0.0 if column.is_whole else _ROUNDING_SLACK * 10.0 ** min(places, 0)


def _sample(column: Evidence) -> list[Any]:
    return list(column.values[:: stride(column.size)])


def _floats(column: Evidence) -> Floats:
    return np.array([np.nan if value is None else float(value) for value in _sample(column)])
