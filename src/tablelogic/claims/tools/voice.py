"""Noun phrases for rows, and what is said of them."""

from abc import ABC, abstractmethod
from dataclasses import replace
from random import Random

from tablelogic.claims.tools import predicates
from tablelogic.claims.tools.predicates import Predicate
from tablelogic.english.words import plural
from tablelogic.glossary.headers import ColumnWords, column_words, words_of
from tablelogic.glossary.row_names import DEFAULT_NOUN, row_names
from tablelogic.language.forms import Node, column_of
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.table import Table

_HAPPENINGS = {"game": "played", "match": "played"} | dict.fromkeys(
    ("race", "event", "tournament", "competition"), "held"
)


class Voice(ABC):
    """Write phrases in the order in which they will be read: one that repeats the last rows refers back to them."""

    def __init__(
        self, root: Node, table: Table | None, seed: int | None, noun: str = DEFAULT_NOUN, paraphrases: bool = False
    ) -> None:
        """`noun` is what a row is called where neither the table nor the form tells.

        With `paraphrases`, it says "where the result was won", not "with won as the result".
        """
        self.root, self._table, self.paraphrases = root, table, paraphrases
        self._rng = None if seed is None else Random(seed)
        self.last_rows: Node | None = None
        self.is_last_clause = True
        self.noun = row_names(table).noun if table else self._noun_from(root) or noun

    @abstractmethod
    def value(self, node: Node) -> str: ...

    def choose(self, *options: str) -> str:
        return self._rng.choice(options) if self._rng else options[0]

    def choose_length(self, short: str, *fuller: str) -> str:
        """A reader who has the table needs no fuller wording."""
        return short if self._table else self.choose(short, *fuller)

    def column(self, node: Node) -> ColumnWords:
        name = column_of(node)
        return words_of(self._table.column(name)) if self._table and name is not None else column_words(name)

    def cell_as_name(self, node: Node, cell: str) -> str:
        """ "Leeds" or "order 1041", if this cell of the operator's column can stand for its row; else empty."""
        if self._table:
            names = row_names(self._table)
            column = self._table.column(node.column)
            stands_alone = bool(cell) and bool(names.title or not predicates.is_bare_number(cell))
            is_name = names.key_is_name and names.key is column and column.values.count(column.read(cell)) <= 1
            return names.title + cell if is_name and stands_alone else ""
        return cell if self.column(node).names_rows and not predicates.is_bare_number(cell) else ""

    def name(self, rows: Node, contrasted: bool = False) -> str:
        """ "Leeds" for the rows whose club is Leeds, else empty. In a contrast, most labels can be names."""
        if not self.is_by_cell(rows):
            return ""
        label = rows.value.text
        is_label = self.column(rows).can_be_subject and label[:1].isalpha()
        return label if contrasted and is_label and not self._table else self.cell_as_name(rows, label)

    def condition(self, node: Node, relation: Relation | None = None, value: Node | None = None) -> Predicate:
        """What a filter or quantifier tests; or, for a `hop`, that its cell stands in `relation` to `value`."""
        relation = relation or node.relation
        value = value or node.value
        if relation in (Relation.EQ, Relation.NOT_EQ) and not value.args and not value.text:
            return Predicate("had", predicates.indefinite(self.column(node), "empty"), relation is Relation.NOT_EQ)
        if relation is Relation.NOT_EQ and not value.args and self.column(node).entity == self.noun:
            return Predicate("was", value.text, negated=True)
        column = self.column(node)
        if column.words == ("date",) and self.noun in _HAPPENINGS:
            column = replace(column, participle=_HAPPENINGS[self.noun])
        return predicates.condition(column, relation, self.value(value), not value.args, self.choose)

    def extreme(self, node: Node, figure: str = "") -> Predicate:
        top = predicates.extreme(self.column(node), node.direction, node.rank, self.choose_length)
        return Predicate(top.verb, top.complement + figure)

    def among(self, rows: Node) -> str:
        """ " among clubs with …", or nothing for the whole table."""
        return "" if self.is_whole_table(rows) else f" among {self.group(rows)}"

    def is_whole_table(self, rows: Node) -> bool:
        return not rows.args or (rows.family is Family.FILTER_ALL and self.is_whole_table(rows.rows))

    def group(self, rows: Node, many: bool = True) -> str:
        """ "clubs with fewer than 9 losses", with no determiner."""
        base, filters = self._peeled(rows, Family.FILTER)
        labels = [node for node in filters if self.paraphrases and self.is_label(node, node.value)]
        if not labels or base.family is Family.EXTREME_ROW:
            return self._plain_group(rows, many)
        for node in filters:
            base = base if node in labels else node.changed(rows=base)
        phrase, self.last_rows = self._plain_group(base, many), rows
        return f"{phrase} where {' and '.join(map(self.label_clause, labels))}"

    def _plain_group(self, rows: Node, many: bool) -> str:
        noun = plural(self.noun) if many else self.noun
        base, filters = self._peeled(rows, Family.FILTER, Family.FILTER_ALL)
        if base == self.last_rows:
            noun = f"such {noun}"
        elif base.args:
            noun = predicates.modified(noun, [self.extreme(base)], many) + self.among(base.rows)
            # A filter on the winners must not read as a filter on the candidates.
            if tests := [self.condition(node) for node in filters if node.family is Family.FILTER]:
                noun, filters = f"{noun} that then {predicates.verb_phrase(tests, many)}", []
        conditions = [
            self.condition(node)
            if node.family is Family.FILTER
            else Predicate("was", f"listed by {self.column(node).noun}")
            for node in filters
            if node.family is Family.FILTER or (len(filters) == 1 and self.column(node).entity != self.noun)
        ]
        if not self.is_whole_table(rows):
            self.last_rows = rows
        return predicates.modified(noun, conditions, many)

    def _peeled(self, rows: Node, *families: Family) -> tuple[Node, list[Node]]:
        """The rows under the filters that are yet to be said, and those filters, innermost first."""
        filters: list[Node] = []
        while rows != self.last_rows and rows.family in families:
            filters.insert(0, rows)
            rows = rows.rows
        return rows, filters

    def one(self, rows: Node) -> str:
        """ "Leeds", "the club with the most points"."""
        if name := self.name(rows):
            return name
        if rows == self.last_rows:
            return f"that {self.noun}"
        if self.is_whole_table(rows):
            return f"every {self.noun}"
        phrase = self.group(rows, many=False)
        return f"the {phrase.removeprefix('such ')} among them" if phrase.startswith("such ") else f"the {phrase}"

    def is_by_cell(self, rows: Node) -> bool:
        """Whether these are all the rows that have one cell."""
        return rows.family is Family.FILTER and rows.relation is Relation.EQ and not (rows.rows.args or rows.value.args)

    def is_label(self, test: Node, value: Node) -> bool:
        """Whether the plain wording would be "had won as the result", or would leave the column unnamed."""
        if value.args or not value.text or test.relation not in (Relation.EQ, Relation.NOT_EQ):
            return False
        column = self.column(test)
        plain = predicates.condition(column, Relation.EQ, value.text, True, self.choose).complement
        is_unnamed = not column.counted and len(column.words) == 1 and column.words[0] not in plain
        return is_unnamed or plain.startswith(f"{value.text} as the ")

    def label_clause(self, test: Node, owner: str = "") -> str:
        """That a filter's or a fact's column is, or is not, its literal."""
        column, denial = self.column(test), "" if test.relation is Relation.EQ else " not"
        verb = "were" if column.is_plural or column.counted else "was"
        value = test.right if test.family is Family.COMPARE else test.value
        return f"the {column.counted or column.noun}{owner} {verb}{denial} {value.text}"

    def _noun_from(self, root: Node) -> str:
        """Without a table, a row is whatever the form asks a row for by name, or counts."""
        filtered = {node.column for node in root.calls(Family.FILTER)}
        nodes = [node for node in root.calls(Family.HOP, Family.FILTER_ALL) if node.column not in filtered]
        return next(filter(None, (self.column(node).entity for node in nodes if not self.name(node.rows))), "")
