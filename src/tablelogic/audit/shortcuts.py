"""Operator and column pairs that occur together far more often than chance."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tablelogic.evaluation.proportions import g_statistic
from tablelogic.io.markdown import markdown_table
from tablelogic.io.records import form_of
from tablelogic.language.forms import Form, leaves_of
from tablelogic.language.operators import OPERATORS, Kind

AUDIT_VERSION = 1
MIN_COUNT = 3
MIN_LIFT = 2
_MIN_SIGNIFICANCE = 10.83  # the G statistic at p = 0.001

OperatorColumn = tuple[str, str]


def pairs_in(form: Form) -> set[OperatorColumn]:
    """Return each operator's name with the column that it works on."""
    root = form.root
    return {(root.at(path[:-1]).operator.name, node.text.lower()) for path, node in leaves_of(root, Kind.COLUMN)}


class PairCounts:
    """Counts the records in which each operator works on each column."""

    def __init__(self, records: Iterable[Mapping[str, Any]]) -> None:
        self.pairs: Counter[OperatorColumn] = Counter()
        self._operators: Counter[str] = Counter()
        self._columns: Counter[str] = Counter()
        self.records = 0
        for index, record in enumerate(records):
            self.records += 1
            for operator, column in pairs_in(form_of(record, index)):
                self.pairs[operator, column] += 1
                self._operators[operator] += 1
                self._columns[column] += 1
        self._total = self.pairs.total()

    def expected(self, pair: OperatorColumn) -> float:
        """Return the pair's count if operators and columns were paired at random."""
        return self._operators[pair[0]] * self._columns[pair[1]] / max(self._total, 1)

    def significance(self, pair: OperatorColumn) -> float:
        """Return the G statistic of the pair's two-by-two table."""
        both, rows, columns, total = self.pairs[pair], self._operators[pair[0]], self._columns[pair[1]], self._total
        cells = (
            (both, rows, columns),
            (rows - both, rows, total - columns),
            (columns - both, total - rows, columns),
            (total - rows - columns + both, total - rows, total - columns),
        )
        return g_statistic((seen, row * column / total) for seen, row, column in cells)

    def shortcuts(self) -> list[OperatorColumn]:
        """Return the pairs that are far more frequent than chance, the most significant first."""
        often = [pair for pair, count in self.pairs.items() if count >= max(MIN_COUNT, MIN_LIFT * self.expected(pair))]
        ranked = sorted((-self.significance(pair), pair) for pair in often)
        return [pair for significance, pair in ranked if -significance >= _MIN_SIGNIFICANCE]

    def figures(self, pair: OperatorColumn) -> dict[str, Any]:
        opposite = (OPERATORS[pair[0]].opposite.name, pair[1])
        return {
            "count": self.pairs[pair],
            "expected": self.expected(pair),
            "opposite": None if opposite == pair else self.pairs[opposite],
        }


def build_audit(before: PairCounts, after: PairCounts | None) -> dict[str, Any]:
    """Return the audit as JSON-ready data. Shortcuts that only the augmented data has come last."""
    stages = {"before": before} | ({"after": after} if after else {})
    found = {name: counts.shortcuts() for name, counts in stages.items()}
    return {
        "format_version": AUDIT_VERSION,
        **{name: {"records": counts.records, "shortcuts": len(found[name])} for name, counts in stages.items()},
        "pairs": [
            {"operator": pair[0], "column": pair[1], **{name: counts.figures(pair) for name, counts in stages.items()}}
            for pair in dict.fromkeys(pair for pairs in found.values() for pair in pairs)
        ],
    }


def format_audit(audit: Mapping[str, Any], top: int) -> str:
    """Return the audit as Markdown, with the `top` pairs in each table."""
    stages = [name for name in ("before", "after") if name in audit]
    titles = {"before": "The data", "after": "After augmentation"}
    lines = [
        f"{titles[name]}: {audit[name]['shortcuts']:,} shortcuts in {audit[name]['records']:,} records."
        for name in stages
    ]
    lines.append(f"A shortcut is a pair with {MIN_COUNT} or more records, {MIN_LIFT} times chance and p < 0.001.")
    # A column's type explains many pairs, such as `hop` with a name, but it cannot explain a direction.
    directed = [entry for entry in audit["pairs"] if entry["before"]["opposite"] is not None]
    others = [entry for entry in audit["pairs"] if entry["before"]["opposite"] is None]
    tables = [_table(entries[:top], stages) for entries in (directed, others) if entries]
    return "\n\n".join([*tables, "\n".join(lines)])


def _table(entries: Sequence[Mapping[str, Any]], stages: Sequence[str]) -> str:
    is_directed = entries[0]["before"]["opposite"] is not None
    rows = [["Operator", "Column"]]
    for name in stages:
        rows[0] += ["Records" if name == "before" else "Records after", "× chance"]
        if is_directed:
            rows[0].append("Opposite")
    for entry in entries:
        rows.append([entry["operator"], entry["column"]])
        for count, expected, opposite in (entry[name].values() for name in stages):
            rows[-1] += [f"{count:,}", f"{count / expected:.1f}" if expected else ""]
            if is_directed:
                rows[-1].append(str(opposite))
    return markdown_table(rows)
