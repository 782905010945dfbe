"""Two measures that move together: "cars with higher horsepower tended to have lower mileage (r = -0.78)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from tablelogic.claims.finding import Candidate, Finding, values_in
from tablelogic.english.words import WORD
from tablelogic.glossary.meanings import Aggregate, Meaning
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.robustness import holds_within_groups
from tablelogic.tables.numbers import read_number
from tablelogic.wording.degrees import comparative
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import indefinite
from tablelogic.wording.terms import UNKNOWN_NOUN

_WEAKEST, _STRONG = 0.3, 0.7
_WEAKEST_OVER_TIME = 0.5  # any two series that drift are correlated a little
_NEARLY_A_COPY, _A_COPY = 0.985, 0.999
_FEWEST_ROWS = 8
_FEWEST_VALUES = 5  # with fewer, a correlation is a difference between groups


@dataclass(frozen=True)
class Correlation(Finding):
    value: Node
    needs = ("r",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        return map(cls, values_in([head], Family.CORRELATION))

    def values(self) -> dict[str, Node]:
        return {"r": self.value}

    @property
    def _size(self) -> float:
        return float(abs(r.amount)) if (r := read_number(self.cell("r"))) else 0.0

    def is_whole(self) -> bool:
        return super().is_whole() and self._size >= _WEAKEST

    def say(self, builder: PhraseBuilder) -> str:
        rows, r = self.value.rows, self.said(builder, "r")

        def more(column: str, direction: int) -> str:
            words = builder.words(rows, column)
            word = comparative(words, direction)
            return (
                f"{word} {words.counted or words.noun}" if words.counted or words.is_mass else indefinite(words, word)
            )

        columns = [column.text for column in self.value.args[1:]]
        if (
            builder.noun_of(rows) != UNKNOWN_NOUN
            and all(map(builder.terms.is_trait, columns))
            and not grouping_of(rows)
        ):
            first, second = more(columns[0], 1), more(columns[1], -1 if r[0] == "-" else 1)
            return f"{builder.setting(rows)}{builder.nouns()} with {first} tended to have {second} (r = {r})"
        names = [builder.words(rows, column) for column in columns]
        first, second = (_bare(builder.subject(words)) for words in names)
        way = "negatively" if r[0] == "-" else "positively"
        way = f"strongly {way}" if self._size >= _STRONG else way
        if " of " in first or " and " in f"{first} {second}":  # "the number of calls and sales" would be one thing
            verb = "were" if names[0].is_plural else "was"
            return f"{builder.setting(rows)}{first} {verb} {way} correlated with {second} (r = {r})"
        return f"{builder.setting(rows)}{first} and {second} were {way} correlated (r = {r})"


def _bare(subject: str) -> str:
    """Drop the article from a plain name, as in "price and mileage were correlated"."""
    needs_article = re.search(r" (of|for|who) |figure|^the (average|total|median) ", subject)
    return subject if needs_article else subject.removeprefix("the ")


def phrase(node: Node, builder: PhraseBuilder) -> str:
    first, second = (builder.words(node.rows, column.text).noun for column in node.args[1:])
    return f"the correlation between {first} and {second}{builder.among(node.rows)}"


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    weakest = _WEAKEST_OVER_TIME if aggregates.is_series else _WEAKEST
    for first, second, count, r, robust in aggregates.correlations():
        # One far-out row can make a correlation, so it must also hold with the ends clipped.
        strength = min(abs(r), abs(robust)) * (r * robust > 0)
        # A duration that is computed from dates copies another column exactly, or not at all.
        is_computed = not aggregates.table.durations.keys().isdisjoint((first.header, second.header))
        is_varied = min(map(aggregates.distinct, (first, second))) >= _FEWEST_VALUES
        if count >= _FEWEST_ROWS and is_varied and abs(r) < (_A_COPY if is_computed else _NEARLY_A_COPY):
            finding = Correlation(call("correlation", aggregates.whole.rows, first.header, second.header))
            obviousness = 0 if is_computed else _obviousness(aggregates, first, second, r)
            worth = 0.35 + 0.6 * strength - obviousness if strength >= weakest else 0
            test = aggregates.test("no correlation", significance.correlation_test(strength, count))
            sides = aggregates.centred(first), aggregates.centred(second)
            survives = partial(holds_within_groups, aggregates, aggregates.whole, *sides, (first, second))
            yield Candidate("correlation", finding, [], worth, (second, first), test, survives)


def _obviousness(aggregates: TableAggregates, first: Meaning, second: Meaning, r: float) -> float:
    """Return how much less a correlation is worth for being expected.

    Two versions of one quantity rise together, as do two amounts that grow with a row's size or with time.

    Two shares of one whole go opposite ways.
    """
    words = [{*WORD.findall((one.counted or one.name).lower())} - {"of", "in", "per", "the"} for one in (first, second)]
    are_alike = 2 * len(words[0] & words[1]) >= min(map(len, words))
    are_sizes = all(one.aggregate in (Aggregate.SUM, Aggregate.STOCK) for one in (first, second))
    by_nature = (
        0.35 * are_alike + 0.15 * are_sizes if r > 0 else 0.35 * (are_alike and first.unit == second.unit == "%")
    )
    by_nature += 0.35 * (r > _STRONG and bool(first.counted and second.counted))
    return by_nature + 0.2 * (abs(r) > 0.97) + 0.15 * aggregates.is_series
