"""Hypothesis strategies for forms."""

from hypothesis import assume
from hypothesis import strategies as st

from tablelogic.language.forms import Form, Node, grouping_of, leaf
from tablelogic.language.operators import OPERATORS, Family, Kind

texts = st.text(st.sampled_from("ab Z9{};\\=,%()ñ東"), max_size=8)
leaves = texts.map(leaf)


def _calls(arguments):
    return st.builds(Node, st.sampled_from(sorted(OPERATORS)), st.lists(arguments, min_size=1, max_size=3).map(tuple))


any_forms = st.builds(Form, _calls(st.recursive(leaves, _calls, max_leaves=8)), st.booleans())


@st.composite
def typed_nodes(draw, kind, columns, values, depth=3):
    """Any well-typed tree whose result has this kind."""
    simple = {
        Kind.ROWS: st.just("all_rows"),
        Kind.COLUMN: columns,
        Kind.VALUE: values,
        Kind.RANK: st.sampled_from("123"),
    }
    if kind in (Kind.COLUMN, Kind.RANK) or (kind in simple and (depth <= 0 or draw(st.integers(0, 2)) == 0)):
        return leaf(draw(simple[kind]))
    names = sorted({op.name for op in OPERATORS.values() if op.result is kind and (depth > 0 or op.name != "and")})
    operator = OPERATORS[draw(st.sampled_from(names))]
    parts = []
    for part in operator.parameters:
        grouping = grouping_of(parts[0]) if parts and operator.parameters[0] is Kind.ROWS else None
        own = st.sampled_from([grouping.by, grouping.column]) if grouping and part is Kind.COLUMN else columns
        parts.append(draw(typed_nodes(part, own, values, depth - 1)))
    node = Node(operator.name, tuple(parts))
    assume(node.family is not Family.GROUP or node.by.lower() != node.column.lower())
    return node
