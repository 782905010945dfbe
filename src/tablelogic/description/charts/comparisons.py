"""The charts of `compare`'s statements. Each bar is one of the figures that its sentence gives."""

from collections.abc import Iterable
from decimal import Decimal

from tablelogic.claims.breakdown import Breadth, Breakdown, Contribution, Split
from tablelogic.claims.change import PeriodChange, Sides, Turnover, counted_noun
from tablelogic.claims.finding import Finding
from tablelogic.description.charts import shapes
from tablelogic.description.charts.drawing import Drawing
from tablelogic.description.charts.shapes import Chart, ChartItem


def period_change(claim: PeriodChange, drawing: Drawing) -> Chart:
    return shapes.bars(_name(claim, drawing), _items(claim, drawing, claim.needs, _labels(claim.sides, drawing)))


def turnover(claim: Turnover, drawing: Drawing) -> Chart:
    title = f"number of {counted_noun(drawing.builder, claim.by)}"
    return shapes.bars(title, _items(claim, drawing, claim.needs, _labels(claim.sides, drawing)))


def contribution(claim: Contribution, drawing: Drawing) -> Chart:
    """Draw each part of the change with its sign, and last their sum."""
    labels = [*(drawing.label(claim.by, cell) for cell in claim.cells), claim.others(drawing.builder), "in all"]
    items = [_signed(one, claim.direction) for one in _items(claim, drawing, [*claim.amounts(), "total"], labels)]
    marked = [item._replace(is_marked=index < len(claim.cells)) for index, item in enumerate(items)]
    return shapes.bars(f"change in {_name(claim, drawing)}", marked)


def split(claim: Split, drawing: Drawing) -> Chart:
    """Draw the shares for a change of mix, and otherwise the figures of the groups and of the rest."""
    group = " and ".join(drawing.label(claim.by, cell) for cell in claim.cells)
    if claim.is_mix:
        title = f"{group} as a share of {claim.metric.weights_named(drawing.builder, claim.sides.before)}"
        items = _items(claim, drawing, ("share_start", "share_end"), _labels(claim.sides, drawing))
        return shapes.bars(title, items, whole=Decimal(100))
    return _ends(claim, drawing, {"group": group, "rest": claim.others(drawing.builder)})


def breadth(claim: Breadth, drawing: Drawing) -> Chart:
    names = [*(drawing.label(claim.by, cell) for cell in claim.cells), claim.others(drawing.builder)]
    labels = {part: name for part, name in zip(claim.parts_named(), names, strict=True) if claim.has(f"{part}_moved")}
    if not claim.has("group0_change"):
        return _ends(claim, drawing, labels)
    items = _items(claim, drawing, [f"{part}_change" for part in labels], labels.values())
    return shapes.bars(f"change in {_name(claim, drawing)}", items)


def _ends(claim: Breakdown, drawing: Drawing, parts: dict[str, str]) -> Chart:
    names = [f"{part}_{end}" for part in parts for end in ("start", "end")]
    labels = [f"{label}, {side}" for label in parts.values() for side in _labels(claim.sides, drawing)]
    return shapes.bars(_name(claim, drawing), _items(claim, drawing, names, labels))


def _items(claim: Finding, drawing: Drawing, names: Iterable[str], labels: Iterable[str]) -> list[ChartItem]:
    items = (drawing.item(label, claim.figures[name].left) for name, label in zip(names, labels, strict=True))
    return list(filter(None, items))


def _signed(item: ChartItem, direction: int) -> ChartItem:
    amount = direction * item.amount
    return item._replace(amount=amount, text=f"{'-' if amount < 0 else '+'}{item.text.removeprefix('-')}")


def _labels(sides: Sides, drawing: Drawing) -> list[str]:
    return [drawing.builder.terms.literal(side.column, side.value.text) for side in sides]


def _name(claim: PeriodChange | Breakdown, drawing: Drawing) -> str:
    name = claim.metric.named(drawing.builder, claim.sides.before)[0].removeprefix("the ")
    return name + drawing.builder.among(claim.sides.before.rows)
