"""Noun phrases for rows, and what is said of them."""

from abc import ABC, abstractmethod
from dataclasses import replace
from random import Random

from tablelogic.english.words import cardinal, listed, plural
from tablelogic.glossary.headers import NO_COLUMN, ColumnWords, Sense
from tablelogic.language.forms import WHOLE_TABLE, Node, column_of, counts_groups, grouping_of
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family, Period, Relation
from tablelogic.table import Table
from tablelogic.wording import predicates
from tablelogic.wording.predicates import Predicate
from tablelogic.wording.row_nouns import DEFAULT_NOUN
from tablelogic.wording.terms import UNKNOWN_NOUN, GlossaryTerms, Terms, describes_rows

_HAPPENINGS = {"game": "played", "match": "played"} | dict.fromkeys(
    ("race", "event", "tournament", "competition"), "held"
)
_TESTS = (Family.FILTER, Family.FILTER_IN, Family.FILTER_EMPTY, Family.FILTER_FILLED)
_PRONOUNS = {"no": "none", "every": "each"}
STATISTICS = {Family.SUM: "total", Family.AVG: "average", Family.MEDIAN: "median"}


class RowPhrases(ABC):
    """Write phrases in the order in which they will be read: one that repeats the last rows refers back to them."""

    def __init__(
        self, root: Node, table: Table | None, seed: int | None, noun: str = DEFAULT_NOUN, paraphrases: bool = False
    ) -> None:
        """`noun` is what a row is called where neither the table nor the form tells.

        With `paraphrases`, it says "where the result was won", not "with won as the result".
        """
        self.root, self.has_table, self.paraphrases = root, table is not None, paraphrases or table is not None
        self.terms = GlossaryTerms(table) if table else Terms()
        self._rng = None if seed is None else Random(seed)
        self.last_rows: Node | None = None
        self.is_last_clause = True
        self.noun = self.terms.noun or noun
        self.noun = self.terms.noun or self._noun_from(root) or noun

    @abstractmethod
    def value(self, node: Node) -> str: ...

    def choose(self, *options: str) -> str:
        return self._rng.choice(options) if self._rng else options[0]

    def choose_length(self, short: str, *fuller: str) -> str:
        """Choose among wordings, but take the short one for a reader who has the table."""
        return short if self.has_table else self.choose(short, *fuller)

    def noun_of(self, rows: Node | None) -> str:
        """Return what one of these rows is called. A group is called by the column that makes it."""
        if rows is None or (grouping := grouping_of(rows)) is None:
            return self.noun
        return self.words(grouping.rows, grouping.by).noun

    def nouns(self, many: bool = True, rows: Node | None = None) -> str:
        return plural(self.noun_of(rows)) if many else self.noun_of(rows)

    def words(self, rows: Node, column: str) -> ColumnWords:
        """Return a column's name as these rows have it: the "sales" of groups are "total sales"."""
        while rows.args:
            is_changed = rows.family in (Family.GROUP, Family.PERIOD) and name_key(rows.column) == name_key(column)
            if is_changed and isinstance(variant := rows.operator.variant, Family):
                return self.summed(variant, rows.rows, column)
            if is_changed:
                name = "calendar month" if variant is Period.MONTH_OF_YEAR else str(variant)
                return ColumnWords(Sense.DATE, name, tuple(name.split()))
            rows = rows.rows
        return self.terms.words(column)

    def summed(self, statistic: Family, rows: Node, column: str) -> ColumnWords:
        if statistic is Family.COUNT:
            nouns = self.nouns(rows=rows)
            return ColumnWords(Sense.COUNT, f"number of {nouns}", tuple(nouns.split()), nouns)
        words, word = self.words(rows, column), STATISTICS[statistic]
        noun = (
            words.noun
            if word in words.words or (word, words.words[:1]) == ("average", ("mean",))
            else f"{word} {words.noun}"
        )
        if statistic is Family.SUM:
            return replace(words, noun=noun)
        # The average of something that adds up might be taken for that of the groups' totals.
        if self.noun != UNKNOWN_NOUN and not grouping_of(rows) and self.terms.adds_up(column) and " per " not in noun:
            noun += f" per {self.noun}"
        return replace(words, noun=noun, sense=Sense.PLAIN if words.counted else words.sense, counted="")

    def column(self, node: Node) -> ColumnWords:
        if node.family in (Family.COMPARE, Family.DIFF):
            return self.column(node.left)
        return NO_COLUMN if (name := column_of(node)) is None else self.words(node.rows, name)

    def literal(self, node: Node, text: str) -> str:
        """Write a literal in the style of the column that this value or test is about."""
        name = None if counts_groups(node) else column_of(node)
        is_span = node.calls(Family.DIFF) and self.column(node).sense is Sense.DATE
        return self.terms.number(text) if name is None or is_span else self.terms.literal(name, text)

    def figure(self, claim: Node) -> str:
        return self.literal(claim.left, claim.right.text)

    def cell_as_name(self, node: Node, cell: str) -> str:
        """Return "Leeds" or "order 1041" if this cell of the operator's column can stand for its row, and else ""."""
        if grouping := grouping_of(node.rows):
            is_name = name_key(node.column) == name_key(grouping.by) and not counts_groups(node) and cell
            return self.terms.member(node.column, cell) if is_name else ""
        # Without a table, a column that is called what the rows are names them: "russet" among varieties.
        is_namesake = not self.has_table and self.column(node).noun == self.noun and cell[:1].isalpha()
        return cell if is_namesake else self.terms.row_name(node.column, cell)

    def name(self, rows: Node, contrasted: bool = False) -> str:
        """Return "Leeds" for the rows whose club is Leeds, or "". In a contrast, most labels can be names."""
        is_of_groups = rows.family is Family.FILTER and rows.rows.family is Family.GROUP and not rows.rows.rows.args
        if not self.is_by_cell(rows.changed(rows=WHOLE_TABLE) if is_of_groups else rows):
            return ""
        label = rows.value.text
        is_label = not is_of_groups and self.column(rows).can_be_subject and label[:1].isalpha()
        return label if contrasted and is_label and not self.has_table else self.cell_as_name(rows, label)

    def condition(self, node: Node, relation: Relation | None = None, value: Node | None = None) -> Predicate:
        """Return what a filter or quantifier tests or, for a `hop`, that its cell stands in `relation` to `value`."""
        column = self.column(node)
        if node.family in (Family.FILTER_EMPTY, Family.FILTER_FILLED):
            is_empty = node.family is Family.FILTER_EMPTY
            return Predicate(
                "had", f"no recorded {column.noun}" if is_empty else predicates.indefinite(column, "recorded")
            )
        if node.family is Family.FILTER_IN:
            members = [
                self.value(one) if one.args or not one.text else self.literal(node, one.text) for one in node.values
            ]
            return Predicate("had", f"{predicates.indefinite(column)} of {listed(members, 'or')}")
        relation, value = relation or node.relation, value or node.value
        if value.args:
            return predicates.condition(column, relation, self.value(value), False, self.choose)
        if not grouping_of(node.rows) and (dated := self.terms.dated(node.column, relation, value.text)):
            return dated
        if relation in (Relation.EQ, Relation.NOT_EQ):
            own = None if grouping_of(node.rows) else self.terms.predicate(node.column, value.text)
            own = own if value.text else Predicate("had", predicates.indefinite(column, "empty"))
            if relation is Relation.NOT_EQ and value.text and column.entity == self.noun:
                own = Predicate("was", value.text)
            if own:
                return replace(own, negated=own.negated != (relation is Relation.NOT_EQ))
        if column.words == ("date",) and self.noun in _HAPPENINGS:
            column = replace(column, participle=_HAPPENINGS[self.noun])
        return predicates.condition(
            column, relation, self.literal(node, value.text) or self.value(value), True, self.choose
        )

    def extreme(self, node: Node, figure: str = "") -> Predicate:
        top = predicates.extreme(
            self.column(node), node.direction, 1 if node.family is Family.TOP else node.rank, self.choose_length
        )
        return Predicate(top.verb, top.complement + figure)

    def among(self, rows: Node) -> str:
        """Return " among clubs with …", or "" for the whole table."""
        return "" if self.is_whole_table(rows) else f" among {self.described(rows)}"

    def is_whole_table(self, rows: Node) -> bool:
        return not rows.args or (rows.family is Family.FILTER_ALL and self.is_whole_table(rows.rows))

    def group(self, rows: Node, many: bool = True) -> str:
        """Return a noun phrase for the rows, without a determiner: "clubs with fewer than 9 losses"."""
        base, filters = self._peeled(rows, Family.FILTER)
        labels = [node for node in filters if self.paraphrases and self.is_label(node, node.value)]
        if not labels or base.family in (Family.EXTREME_ROW, Family.TOP):
            return self._plain_group(rows, many)
        for node in filters:
            base = base if node in labels else node.changed(rows=base)
        phrase, self.last_rows = self._plain_group(base, many), rows
        return f"{phrase} where {' and '.join(map(self.label_clause, labels))}"

    def described(self, rows: Node) -> str:
        """Return the same as `group`, with "the" where the rows are a definite few."""
        return ("the " if self._is_definite(rows) else "") + self.group(rows)

    def some(self, amount: str, rows: Node, many: bool = True) -> str:
        """Put a quantity before the rows: "three clubs", but "three of the ten clubs with the most wins"."""
        if amount != "all" and self._is_definite(rows):
            return f"{_PRONOUNS.get(amount, amount.removesuffix(' of'))} of {self.described(rows)}"
        return f"{amount} {self.group(rows, many)}"

    def _is_definite(self, rows: Node) -> bool:
        return self._peeled(rows, *_TESTS)[0].family is Family.TOP and rows != self.last_rows

    def _plain_group(self, rows: Node, many: bool) -> str:
        noun = self.nouns(many, rows)
        base, filters = self._peeled(rows, *_TESTS, Family.FILTER_ALL)
        if base == self.last_rows:
            noun = f"such {noun}"
        elif base.family is Family.PERIOD:
            period, column = (self.words(one, base.column).noun for one in (base, base.rows))
            noun = f"{self.group(base.rows, many)} (taking the {column} as its {period})"
        elif base.family is Family.GROUP:
            is_by_period = base.rows.family is Family.PERIOD and base.rows.column == base.by
            source = base.rows.rows if is_by_period else base.rows
            noun += "" if self.is_whole_table(source) else f" (counting only {self.described(source)})"
        elif base.args:
            top = self.extreme(base)
            noun = f"{cardinal(base.rank)} {self.nouns(base.rank > 1, base)}" if base.family is Family.TOP else noun
            is_of_all_groups = base.rows.family is Family.GROUP and self.is_whole_table(base.rows.rows)
            noun = predicates.modified(noun, [top], many) + ("" if is_of_all_groups else self.among(base.rows))
            # A filter on the winners must not read as a filter on the candidates.
            if tests := [self.condition(node) for node in filters if node.family in _TESTS]:
                noun, filters = f"{noun} that then {predicates.verb_phrase(tests, many)}", []
        conditions = [
            self.condition(node) if node.family in _TESTS else Predicate("was", f"listed by {self.column(node).noun}")
            for node in filters
            if node.family in _TESTS or (len(filters) == 1 and self.column(node).entity != self.noun)
        ]
        if not self.is_whole_table(rows):
            self.last_rows = rows
        return predicates.modified(noun, conditions, many)

    def _peeled(self, rows: Node, *families: Family) -> tuple[Node, list[Node]]:
        """Return the rows under the filters that are yet to be said, and those filters, innermost first."""
        filters: list[Node] = []
        while rows != self.last_rows and rows.family in families:
            filters.insert(0, rows)
            rows = rows.rows
        return rows, filters

    def one(self, rows: Node) -> str:
        """Return a phrase for a single row: "Leeds", or "the club with the most points"."""
        if name := self.name(rows):
            return name
        if rows == self.last_rows:
            return f"that {self.noun_of(rows)}"
        if self.is_whole_table(rows):
            return f"every {self.noun}"
        phrase = self.group(rows, many=False)
        return f"the {phrase.removeprefix('such ')} among them" if phrase.startswith("such ") else f"the {phrase}"

    def is_by_cell(self, rows: Node) -> bool:
        """Return whether these are all the rows that have one cell."""
        return rows.family is Family.FILTER and rows.relation is Relation.EQ and not (rows.rows.args or rows.value.args)

    def is_label(self, test: Node, value: Node) -> bool:
        """Return whether the plain wording would be "had won as the result", or would leave the column unnamed."""
        if value.args or not value.text or test.relation not in (Relation.EQ, Relation.NOT_EQ):
            return False
        column = self.column(test)
        if self.has_table:
            name = None if counts_groups(test) else column_of(test)
            return name is not None and self.terms.needs_clause(name, value.text)
        plain = predicates.condition(column, Relation.EQ, value.text, True, self.choose).complement
        is_unnamed = not column.counted and len(column.words) == 1 and column.words[0] not in plain
        return is_unnamed or plain.startswith(f"{value.text} as the ")

    def label_clause(self, test: Node, owner: str = "") -> str:
        """Return a clause such as "the status was not Open" for a filter or a stated cell."""
        column, denial = self.column(test), "" if test.relation is Relation.EQ else " not"
        verb = "were" if column.is_plural or column.counted else "was"
        value = test.right if test.family is Family.COMPARE else test.value
        text = self.terms.quoted(str(column_of(test)), value.text) if self.has_table else value.text
        return f"the {column.counted or column.noun}{owner} {verb}{denial} {text}"

    def _noun_from(self, root: Node) -> str:
        """Guess the rows' noun from the column that the form takes a name from, or counts."""
        filtered = {node.column for node in root.calls(Family.FILTER)}
        nodes = [
            node
            for node in root.calls(Family.HOP, Family.FILTER_ALL)
            if node.column not in filtered and not grouping_of(node.rows)
        ]
        columns = (self.column(node) for node in nodes if not self.name(node.rows))
        return next((column.entity for column in columns if column.entity and not describes_rows(column)), "")
