"""Noun phrases for rows and for values."""

from dataclasses import replace
from random import Random

from tablelogic.english.words import plural, word_set
from tablelogic.glossary.headers import ColumnWords, Sense, column_words, words_of
from tablelogic.glossary.row_names import DEFAULT_NOUN, row_names
from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Family, Relation, family_of
from tablelogic.language.type_check import rank_of
from tablelogic.realization import predicates
from tablelogic.realization.predicates import Predicate
from tablelogic.tables.table import Table

# "Leeds had more points" would credit the opponent with the other side's points.
_NOT_SUBJECTS = word_set("opponent opponents opposition opposing visitor against result outcome status by")
_HAPPENINGS = dict.fromkeys(("race", "event", "tournament", "competition"), "held") | {
    "game": "played",
    "match": "played",
}
_NO_COLUMN = ColumnWords(Sense.PLAIN, "value", ())


def is_equality(node: Node) -> bool:
    return OPERATORS[node.text].relation is Relation.EQ


class PhraseWriter:
    """Write phrases in the order in which they will be read: one that repeats the last rows refers back to them."""

    def __init__(self, root: Node, table: Table | None, seed: int | None, noun: str = DEFAULT_NOUN) -> None:
        """`noun` is what a row is called where neither the table nor the form tells."""
        self._table = table
        self._rng = None if seed is None else Random(seed)
        self._last_rows: Node | None = None
        self.noun = row_names(table).noun if table else self._noun_from(root) or noun

    def choose(self, *options: str) -> str:
        return self._rng.choice(options) if self._rng else options[0]

    def choose_length(self, short: str, *fuller: str) -> str:
        """A reader who has the table needs no fuller wording."""
        return short if self._table else self.choose(short, *fuller)

    def column(self, node: Node) -> ColumnWords:
        """The column that an operator works on, or that a value comes from."""
        if family_of(node) is Family.DIFF:
            return self.column(node.args[0])
        if len(node.args) < 2:
            return _NO_COLUMN
        name = node.args[1].text
        return words_of(self._table.column(name)) if self._table else column_words(name)

    def cell_as_name(self, node: Node, cell: str) -> str:
        """ "Leeds" or "order 1041", if this cell of the operator's column can stand for its row; else empty."""
        if self._table:
            names = row_names(self._table)
            column = self._table.column(node.args[1].text)
            stands_alone = bool(cell) and bool(names.title or not predicates.is_bare_number(cell))
            is_name = names.key_is_name and names.key is column and column.values.count(column.read(cell)) <= 1
            return names.title + cell if is_name and stands_alone else ""
        return cell if self.column(node).names_rows and not predicates.is_bare_number(cell) else ""

    def name(self, rows: Node, contrasted: bool = False) -> str:
        """ "Leeds" for the rows whose club is Leeds, else empty. In a contrast, most labels can be names."""
        if family_of(rows) is not Family.FILTER or not is_equality(rows) or rows.args[0].args or rows.args[2].args:
            return ""
        label, column = rows.args[2].text, self.column(rows)
        is_label = column.sense is Sense.PLAIN and label[:1].isalpha() and _NOT_SUBJECTS.isdisjoint(column.words)
        return label if contrasted and is_label and not self._table else self.cell_as_name(rows, label)

    def condition(self, node: Node, relation: Relation | None = None, value: Node | None = None) -> Predicate:
        """What a filter or quantifier tests; or, for a `hop`, that its cell stands in `relation` to `value`."""
        relation = relation or OPERATORS[node.text].relation or Relation.EQ
        value = value or node.args[2]
        if relation in (Relation.EQ, Relation.NOT_EQ) and not value.args and not value.text:
            return Predicate("had", predicates.indefinite(self.column(node), "empty"), relation is Relation.NOT_EQ)
        if relation is Relation.NOT_EQ and not value.args and self.column(node).entity == self.noun:
            return Predicate("was", value.text, negated=True)
        column = self.column(node)
        if column.words == ("date",) and self.noun in _HAPPENINGS:
            column = replace(column, participle=_HAPPENINGS[self.noun])
        return predicates.condition(column, relation, self.value(value), not value.args, self.choose)

    def extreme(self, node: Node, figure: str = "") -> Predicate:
        top = predicates.extreme(self.column(node), OPERATORS[node.text].direction, rank_of(node), self.choose_length)
        return Predicate(top.verb, top.complement + figure)

    def among(self, rows: Node) -> str:
        """ " among clubs with …", or nothing for the whole table."""
        return "" if self.is_whole_table(rows) else f" among {self.group(rows)}"

    def is_whole_table(self, rows: Node) -> bool:
        return not rows.args or (family_of(rows) is Family.FILTER_ALL and self.is_whole_table(rows.args[0]))

    def group(self, rows: Node, many: bool = True) -> str:
        """ "clubs with fewer than 9 losses", with no determiner."""
        noun = plural(self.noun) if many else self.noun
        base, filters = self._peeled(rows, Family.FILTER, Family.FILTER_ALL)
        if base == self._last_rows:
            noun = f"such {noun}"
        elif base.args:
            noun = predicates.modified(noun, [self.extreme(base)], many) + self.among(base.args[0])
            # A filter on the winners must not read as a filter on the candidates.
            if tests := [self.condition(node) for node in filters if family_of(node) is Family.FILTER]:
                noun, filters = f"{noun} that then {predicates.verb_phrase(tests, many)}", []
        conditions = [
            self.condition(node)
            if family_of(node) is Family.FILTER
            else Predicate("was", f"listed by {self.column(node).noun}")
            for node in filters
            if family_of(node) is Family.FILTER or (len(filters) == 1 and self.column(node).entity != self.noun)
        ]
        if not self.is_whole_table(rows):
            self._last_rows = rows
        return predicates.modified(noun, conditions, many)

    def _peeled(self, rows: Node, *families: Family) -> tuple[Node, list[Node]]:
        """The rows under the filters that are yet to be said, and those filters, innermost first."""
        filters: list[Node] = []
        while rows != self._last_rows and family_of(rows) in families:
            filters.insert(0, rows)
            rows = rows.args[0]
        return rows, filters

    def one(self, rows: Node) -> str:
        """ "Leeds", "the club with the most points"."""
        if name := self.name(rows):
            return name
        if rows == self._last_rows:
            return f"that {self.noun}"
        if self.is_whole_table(rows):
            return f"every {self.noun}"
        phrase = self.group(rows, many=False)
        return f"the {phrase.removeprefix('such ')} among them" if phrase.startswith("such ") else f"the {phrase}"

    def value(self, node: Node) -> str:
        family = family_of(node)
        if family is None:
            return node.text or "an empty value"
        if family is Family.DIFF:
            left, right = (self.value(side) for side in node.args)
            return f"{left} minus {f'({right})' if family_of(node.args[1]) is Family.DIFF else right}"
        rows, column = node.args[0], self.column(node)
        if family is Family.COUNT:
            return f"the number of {self.group(rows)}"
        if family is Family.HOP:
            return f"the {column.noun} {'for' if column.counted else 'of'} {self.one(rows)}"
        if family is Family.EXTREME:
            word = predicates.superlative(column, OPERATORS[node.text].direction, rank_of(node), of_noun=True)
            return f"the {word} {column.noun}{self.among(rows)}"
        word = self.choose("average", "average", "mean") if family is Family.AVG else self.choose("total", "combined")
        if word in column.words:
            word = {"total": "combined", "combined": "total", "average": "mean", "mean": "average"}[word]
        scope = f"all {plural(self.noun)}" if self.is_whole_table(rows) else self.group(rows)
        return f"the {word} {column.noun} {'across' if self.is_whole_table(rows) else 'for'} {scope}"

    def _noun_from(self, root: Node) -> str:
        """Without a table, a row is whatever the form asks a row for by name, or counts."""
        for _, node in root.walk():
            if family_of(node) in (Family.HOP, Family.FILTER_ALL) and (entity := self.column(node).entity):
                filtered = {inner.args[1] for _, inner in root.walk() if family_of(inner) is Family.FILTER}
                if node.args[1] not in filtered and not self.name(node.args[0]):
                    return entity
        return ""
