"""The kinds of claim that Logic2Text tells apart."""

from tablelogic.claims import aggregate, count, extreme, home_of, quantified, unique
from tablelogic.language.forms import Form, compares_values


def logic_kind(form: Form) -> str:
    """Return which of Logic2Text's seven kinds the operators show a form to be, or "lookup"."""
    nodes = form.root.calls()
    homes = [home_of(node.operator.family) for node in nodes]
    kinds = {
        "unique": unique in homes,
        "majority": quantified in homes,
        "comparative": any(map(compares_values, nodes)),
        "count": count in homes,
        "aggregation": aggregate in homes,
        "ordinal": any("rank" in node.operator.fields for node in nodes),
        "superlative": extreme in homes,
    }
    return next((kind for kind, holds in kinds.items() if holds), "lookup")
