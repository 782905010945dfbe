"""What a table covers: "the table covers 8,602 sales across 46 cities, from 2000 to 2015"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.finding import Candidate, Finding, Lone, values_in
from tablelogic.english.words import plural
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.glossary.things import takes_part
from tablelogic.language.forms import WHOLE_TABLE, Node, call
from tablelogic.language.operators import Family
from tablelogic.search.aggregates import TableAggregates
from tablelogic.wording.phrase_builder import PhraseBuilder

_SEEN_AT_A_GLANCE = 20
_WORTH = 10.0  # it comes first


@dataclass(frozen=True)
class Overview(Finding):
    by: str | None
    time: str | None
    needs = ()
    tells = ("size",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        groups, ends = values_in([head, *rest], Family.DISTINCT), values_in([head, *rest], Family.EXTREME)
        yield cls(groups[0].column if groups else None, ends[0].column if ends else None)

    def values(self) -> dict[str, Node]:
        values = {"size": call("count", WHOLE_TABLE)}
        if self.by is not None:
            values["groups"] = call("count_distinct", WHOLE_TABLE, self.by)
        if self.time is not None:
            values |= {"first": call("min", WHOLE_TABLE, self.time), "last": call("max", WHOLE_TABLE, self.time)}
        return values

    def is_whole(self) -> bool:
        """Two ends alone are a spread."""
        return self.has("first") == self.has("last") and self.has("size") + self.has("groups") + self.has("first") > 1

    def say(self, builder: PhraseBuilder) -> str:
        covered = []
        if self.has("size"):
            covered.append(f"{(size := self.said(builder, 'size'))} {builder.nouns(size != '1')}")
        if self.has("groups"):
            noun, count = builder.terms.words(str(self.by)).noun, self.said(builder, "groups")
            covered.append(f"{count} {noun if count == '1' else plural(noun)}")
        text = f"the table covers {' across '.join(covered)}"
        if self.has("first"):
            words = builder.terms.words(str(self.time))
            is_plain = words.sense is Sense.DATE and not (len(words.words) == 2 and words.words[-1] in ("date", "year"))
            text += ", " if is_plain else f", with {plural(words.noun)} "
            text += f"from {self.said(builder, 'first')} to {self.said(builder, 'last')}"
        return text


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    glossary = aggregates.glossary
    usable = [one for one in aggregates.categories if one.is_clear and not one.totals and len(one.name.split()) < 3]
    # What the table is laid out by; else things, such as cities, before properties, such as sex.
    named = [one for one in usable if one.header in glossary.key] or [
        one
        for one in usable
        if column_words(one.name).entity
        and not takes_part(one.name)
        and 2 < aggregates.distinct(one) < aggregates.size / 4
    ]
    by, time = next(iter(named), None), aggregates.time if aggregates.has_years else None
    if aggregates.size <= _SEEN_AT_A_GLANCE:
        return
    # Rows without a noun are counted only for want of anything else, and totals among the rows not at all.
    tells_size = aggregates.whole.rows == WHOLE_TABLE and bool(glossary.rows or not (by and time))
    wanted = ["size"] * tells_size + ["groups"] * bool(by) + ["first last"] * bool(time)
    finding = Overview(by.header if by else None, time.header if time else None)
    if len(wanted) > 1:
        yield Candidate("overview", finding, wanted, _WORTH, ())
    elif tells_size and glossary.rows:
        yield Candidate("overview", Lone(finding.values()["size"]), [], _WORTH, ())
