"""The kinds of claim that Logic2Text tells apart."""

from tablelogic.language.forms import Form
from tablelogic.language.operators import Family, Kind, family_of, operator_of


def logic_kind(form: Form) -> str:
    """One of Logic2Text's seven kinds, told from the operators since few files name it, or "lookup"."""
    nodes = [node for _, node in form.root.walk() if node.args]
    families = set(map(family_of, nodes))
    kinds = {
        "unique": Family.ONLY in families,
        "majority": families & {Family.ALL, Family.MOST},
        "comparative": any(
            family_of(node) in (Family.COMPARE, Family.DIFF) and all(side.args for side in node.args) for node in nodes
        ),
        "count": Family.COUNT in families,
        "aggregation": families & {Family.SUM, Family.AVG},
        "ordinal": any(Kind.RANK in operator_of(node).parameters for node in nodes),
        "superlative": families & {Family.EXTREME, Family.EXTREME_ROW},
    }
    return next((kind for kind, holds in kinds.items() if holds), "lookup")
