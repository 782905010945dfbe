"""A form in the short notation that the corpus's writers and readers were shown. It drops nothing."""

import re
from collections import Counter

from tablelogic import parse
from tablelogic.claims.base import conjuncts
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Kind

_SIGNS = {"eq": "=", "not_eq": "!=", "greater": ">", "less": "<", "greater_eq": ">=", "less_eq": "<=", "round_eq": "~"}
_NAMES = {"argmax": "row_max", "argmin": "row_min", "nth_argmax": "row_nth_max", "nth_argmin": "row_nth_min"}
_FILTERS = (Family.FILTER, Family.FILTER_IN, Family.FILTER_EMPTY, Family.FILTER_FILLED)
_AMBIGUOUS = re.compile(r", |[=<>~&@\[\]()]|^[A-Z]$|^all$")
_SHORTEST_ABBREVIATED = 14


def notation(logic_str: str) -> str:
    """The claims, after a letter for each long part that recurs."""
    claims, uses = list(conjuncts(parse(logic_str).root)), Counter[Node]()
    letters: dict[Node, str] = {}
    definitions = []

    def count(node: Node) -> None:
        uses[node] += 1
        for part in node.args if uses[node] == 1 else ():
            count(part)

    def show(node: Node) -> str:
        if not node.args:
            return "all" if node.text == "all_rows" else f'"{node.text}"' if _AMBIGUOUS.search(node.text) else node.text
        if node not in letters:
            text = written(node)
            if uses[node] == 1 or len(text) < _SHORTEST_ABBREVIATED:
                return text
            letters[node] = chr(ord("A") + len(letters))
            definitions.append(f"{letters[node]} := {text}")
        return letters[node]

    def test(node: Node) -> str:
        column = show(node.args[1])
        if node.family is Family.FILTER_IN:
            return f"{column} in ({', '.join(map(show, node.values))})"
        if node.family in (Family.FILTER_EMPTY, Family.FILTER_FILLED):
            return f"{column} is {node.text.removeprefix('filter_')}"
        return f"{column} {_SIGNS[node.relation]} {show(node.value)}"

    def written(node: Node) -> str:
        name = _NAMES.get(node.text, node.text)
        if node.family is Family.COMPARE:
            return f"{show(node.left)} {_SIGNS[node.relation]} {show(node.right)}"
        if node.operator.parameters[0] is not Kind.ROWS or len(node.args) == 1:
            return f"{name}({', '.join(map(show, node.args))})"
        rows = show(node.rows)
        within = f" @{rows}" if node.rows.args else ""
        if node.family in _FILTERS:
            if node.rows.family in _FILTERS and node.rows not in letters:
                return f"{rows[:-1]} & {test(node)}]"
            return f"{rows if node.rows.args else ''}[{test(node)}]"
        if node.family in (Family.ALL, Family.MOST):
            return f"{node.family}({test(node)}{within})"
        others = [show(part) for part in node.args[1:]]
        if node.family is Family.HOP:
            return f"{rows}.{others[0]}"
        if node.family in (Family.GROUP, Family.TREND):
            return f"{name}({' '.join([*others[1:], 'by', others[0]])}{within})"
        return f"{name}({', '.join(others)}{within})"

    for claim in claims:
        count(claim)
    shown = list(map(show, claims))
    return "; ".join([*definitions, *shown])
