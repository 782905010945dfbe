"""How a finding opens: its scope, its subject and the groups that it is about."""

import re

from tablelogic.english.words import listed
from tablelogic.glossary.headers import ColumnWords, Sense
from tablelogic.language.forms import Node, grouping_of, source_of
from tablelogic.language.operators import Family, Relation
from tablelogic.wording.row_phrases import RowPhrases
from tablelogic.wording.terms import SEX_COLUMNS


class PhraseBuilder(RowPhrases):
    def setting(self, rows: Node) -> str:
        """Return an opening such as "in 2007, ", or "" for the whole table. The finding itself names any grouping."""
        if not _is_plainly_grouped(rows):
            return f"among {self.described(rows)}, "
        tests, opening = self._tests(source_of(rows))
        if tests and all(self._is_time(test) for test in tests):
            return f"{opening}{' '.join(self._placed(test) for test in tests)}, "
        return opening if tests == [] else f"among {self.members(source_of(rows))}, "

    def subject(self, words: ColumnWords) -> str:
        """Return a column's name with any article that it needs: "the average price", but "total sales" and "GDP"."""
        is_name = (not words.noun.islower() and " " not in words.noun) or bool(re.fullmatch('"[^"]*"', words.noun))
        is_bare = is_name or words.is_plural or words.is_mass or words.noun.startswith("total ")
        is_bare = is_bare and not words.noun.startswith(("average ", "median "))
        return words.noun if is_bare and not re.search(" (of|for|who) ", words.noun) else f"the {words.noun}"

    def series(
        self, rows: Node, column: str, span: tuple[str, str, str] | None = None, statistic: Family | None = None
    ) -> str:
        """Return a subject such as "total sales in Houston", without the filters that only mark the `span`'s ends."""
        while span and rows.family is Family.FILTER and rows.column == span[0]:
            if (rows.relation, rows.value.text) not in ((Relation.GREATER_EQ, span[1]), (Relation.LESS_EQ, span[2])):
                break
            rows = rows.rows
        words = self.summed(statistic, rows, column) if statistic else self.words(rows, column)
        subject, (tests, opening) = self.subject(words), self._tests(source_of(rows))
        if not _is_plainly_grouped(rows) or not tests or any(map(self._is_time, tests)):
            return self.setting(rows) + subject
        return f"{opening}{subject} {' '.join(map(self._placed, tests))}"

    def timeline(self, time: str) -> str:
        """Return "by order date, " if the table has several columns of dates, and otherwise nothing."""
        if not self.terms.has_rival_dates(time):
            return ""
        words = self.terms.words(time)
        return f"by {words.noun}{'' if len(words.words) > 1 else ' date'}, "

    def is_time(self, rows: Node, column: str) -> bool:
        return self.words(rows, column).sense in (Sense.DATE, Sense.SEQUENCE)

    def is_series(self, rows: Node, column: str) -> bool:
        """Return whether the rows stand for the times in this column."""
        return self.is_time(rows, column) and (bool(grouping_of(rows)) or self.names_rows(rows, column))

    def names_rows(self, rows: Node, column: str) -> bool:
        """Return whether a cell of this column tells one of these rows from the others."""
        fixed = [test.column for test in rows.calls(Family.FILTER) if test.relation is Relation.EQ]
        return self.terms.are_a_key([column, *fixed])

    def heading(self, by: str, *placed: str) -> str:
        """Return an opening such as "by species, ", or "" if the groups' own wording shows what they are."""
        noun = self.terms.words(by).noun
        is_evident = not placed[0].startswith("for ") or all(
            noun in one or re.match(f"for (those|{re.escape(self.nouns())}) ", one) for one in placed
        )
        if is_evident or self.terms.is_flag(by) or noun.endswith(SEX_COLUMNS):
            return ""
        return f"by their {noun}, " if self.terms.is_question(by) else f"by {noun}, "

    def contrast(self, by: str, *cells: str) -> tuple[str, str, str]:
        """Return the `heading` and two groups with their prepositions, with nothing said twice."""
        first, second = (self.terms.placed(by, cell) for cell in cells)
        heading = self.heading(by, first, second)
        if heading and self.terms.words(by).noun in first + second:  # not "by result, … for result Win and for Draw"
            first, second = (f'for "{self.terms.literal(by, cell)}"' for cell in cells)
        second = second.replace(f"for {self.nouns()} ", "for those ", 1)
        denial = re.fullmatch(r"(for those that (?:were|did) not) (.*)", second)
        return heading, first, denial[1] if denial and first.endswith(denial[2]) else second

    def measure_clause(self, test: Node) -> str:
        """Return a clause such as "the price was above $5" for a test of an amount, or "" for any other test."""
        words = self.column(test)
        if not self.has_table or words.sense is not Sense.PLAIN or not test.direction or test.value.args:
            return ""
        bound = {Relation.GREATER: "above", Relation.LESS: "below", Relation.GREATER_EQ: "at least"}.get(
            test.relation, "at most"
        )
        verb = "were" if words.is_plural else "was"
        return f"{self.subject(words)} {verb} {bound} {self.literal(test, test.value.text)}"

    def opening(self, test: Node) -> str:
        """Name the rows that have one cell without a noun: "in Texas", "where the status was Open"."""
        placed = self._placed(test)
        if placed.startswith("for those "):
            return placed.replace("for", "of", 1)
        return f"where {self.label_clause(test)}" if placed.startswith("for ") else placed

    def members(self, rows: Node) -> str:
        """Return a plural phrase for the rows, with their cell before the noun where it can be: "Gentoo penguins"."""
        if self.is_by_cell(rows) and (cell := self.terms.attribute(rows.column, rows.value.text)):
            return f"{cell} {self.nouns()}"
        return self.described(rows)

    def _tests(self, rows: Node) -> tuple[list[Node] | None, str]:
        """Return the one-cell filters (None if there are others), and an opening that names totals left out."""
        base, filters = self._peeled(rows, Family.FILTER)
        totals = [
            one
            for one in filters
            if one.relation is Relation.NOT_EQ and self.terms.is_total(one.column, one.value.text)
        ]
        tests = [one for one in filters if one not in totals]
        if base.args or any(one.relation is not Relation.EQ or one.value.args for one in tests):
            return None, ""
        names = list(dict.fromkeys(f'"{one.value.text}"' for one in totals))
        return tests, f"leaving out the totals for {listed(names)}, " if totals else ""

    def _placed(self, test: Node) -> str:
        return self.terms.placed(test.column, test.value.text)

    def _is_time(self, test: Node) -> bool:
        return self.terms.words(test.column).sense is Sense.DATE


def _is_plainly_grouped(rows: Node) -> bool:
    """Return whether nothing but one grouping, of cells or of periods, stands between these rows and the table's."""
    if rows.family is Family.GROUP:
        rows = rows.rows.rows if rows.rows.family is Family.PERIOD and rows.rows.column == rows.by else rows.rows
    return not rows.calls(Family.GROUP, Family.PERIOD)
