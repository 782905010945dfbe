"""Rounds a statement's figures together, so that its parts add up and a change does not vanish."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from tablelogic.claims.breakdown import Breadth, Contribution, Split
from tablelogic.claims.change import PeriodChange
from tablelogic.claims.finding import Finding
from tablelogic.english.figures import to_digits, with_scale
from tablelogic.execution.arithmetic import EXACT, total
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Node, call, column_of
from tablelogic.language.operators import Family
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.columns import Column, ColumnType

_SCALES = {6: "million", 9: "billion", 12: "trillion"}
_MAX_MORE_DIGITS = 12


def clearly_rounded(finding: Finding, evaluator: StrictEvaluator) -> Finding:
    """Return the finding with as many digits as its point needs."""
    if isinstance(finding, Contribution):
        return _rounded(finding, ["total", *finding.amounts()], lambda shown: shown[0] == total(shown[1:]), evaluator)
    prefixes = []
    if isinstance(finding, PeriodChange) and not finding.has("same"):
        prefixes = [""]
    elif isinstance(finding, Split | Breadth):
        prefixes = [name.removesuffix("moved") for name in finding.figures if name.endswith("_moved")]
    for prefix in prefixes:
        if finding.has(*(names := [f"{prefix}start", f"{prefix}end"])):
            finding = _rounded(finding, names, lambda shown: shown[0] != shown[1], evaluator)
    return finding


def _rounded(
    finding: Finding, names: Sequence[str], is_clear: Callable[[list[Decimal]], bool], evaluator: StrictEvaluator
) -> Finding:
    """Round the named figures to the coarsest common place at which they are clear, unless they are so already."""
    values = [finding.figures[name].left for name in names]
    header = column_of(values[0])
    column = evaluator.table.column(header) if header else None
    if column and column.type is ColumnType.DURATION:
        return finding
    if is_clear([column.read(text) if column else Decimal(text.rstrip("%")) for text in map(finding.cell, names)]):
        return finding
    amounts = [evaluator.evaluate(value).options[0] for value in values]
    for place in _places(max(map(abs, amounts)), evaluator.table.glossary[header].unit if header else "%"):
        shown = [EXACT.plus(EXACT.quantize(amount, Decimal(1).scaleb(place))) for amount in amounts]  # and no -0
        if is_clear(shown):
            figures = (_figure(*one, column) for one in zip(values, amounts, shown, strict=True))
            return replace(finding, figures={**finding.figures, **dict(zip(names, figures, strict=True))})
    return finding


def _places(largest: Decimal, unit: str) -> list[int]:
    """Return the powers of ten to which figures may be rounded, from the coarsest."""
    has_scale = with_scale(to_digits(largest, keeps_whole_part=False), unit)
    first = min(largest.adjusted() - 2, max(_SCALES) if has_scale else 0)
    places = [place for place in range(first, first - _MAX_MORE_DIGITS, -1) if not 0 < place < first - 1]
    is_money = any(sign in unit for sign in CURRENCY_SIGNS)
    return [place for place in places if not (is_money and place == -1)]


def _figure(value: Node, exact: Decimal, shown: Decimal, column: Column | None) -> Node:
    if column is None:
        text = f"{shown:f}%" if value.family is Family.SHARE else f"{shown:f}"
    elif (place := int(shown.as_tuple().exponent)) > 0:
        scale = min(scale for scale in _SCALES if scale >= place)
        text = f"{shown.scaleb(-scale):f} {_SCALES[scale]}"
    else:
        text = column.write(shown)
    return call("eq" if shown == exact else "round_eq", value, text)
