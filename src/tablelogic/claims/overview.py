"""What a table covers: "the table covers 8,602 sales across 46 cities, from 2000 to 2015"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.finding import Candidate, Finding, Lone, values_in
from tablelogic.english.words import plural
from tablelogic.glossary.dictionary import is_common_word
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.glossary.meanings import Meaning
from tablelogic.language.forms import WHOLE_TABLE, Node, call
from tablelogic.language.operators import Family
from tablelogic.search.aggregates import TableAggregates
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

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
        """Require more than the two ends, which alone are a spread."""
        return self.has("first") == self.has("last") and self.has("size") + self.has("groups") + self.has("first") > 1

    def say(self, builder: PhraseBuilder) -> str:
        covered, size = [], self.said(builder, "size") if self.has("size") else ""
        if size:
            covered.append(f"{size} {builder.nouns(size != '1')}")
        if self.has("groups"):
            noun, count = builder.terms.words(str(self.by)).noun, self.said(builder, "groups")
            covered.append(f"{count} {noun if count == '1' else plural(noun)}")
        if not self.has("first"):
            return (
                f"the table {'has' if size and builder.noun == UNKNOWN_NOUN else 'covers'} {' across '.join(covered)}"
            )
        words, span = (
            builder.terms.words(str(self.time)),
            f"from {self.said(builder, 'first')} to {self.said(builder, 'last')}",
        )
        is_named = words.sense is not Sense.DATE or len(words.words) > 1 or bool(builder.timeline(str(self.time)))
        times = _times_called(words.noun) if is_named else ""
        if size and builder.noun == UNKNOWN_NOUN:  # their number is the least that there is to say of nameless rows
            return f"the table covers {times or 'the period'} {span}, in {' across '.join(covered)}"
        return f"the table covers {' across '.join(covered)}, {f'with {times} ' if times else ''}{span}"


def _times_called(noun: str) -> str:
    """Return "start dates" for "start" or "start date". "Dates filed" would garble the sentence, and gives nothing."""
    if noun.startswith(("date ", "year ")):
        return ""
    return plural(noun) if noun.endswith(("date", "year", "month", "quarter", "week", "time")) else f"{noun} dates"


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    glossary, pool = aggregates.glossary, aggregates.pool
    if pool.where and pool.counts_rows:
        yield Candidate("overview", Lone(call("count", pool.rows)), [], _WORTH, ())
    if pool.where or not pool.counts_rows or aggregates.size <= _SEEN_AT_A_GLANCE:
        return
    by = next((one for one in aggregates.categories if _lists_things(aggregates, one)), None)
    time = aggregates.time if aggregates.has_years and aggregates.time and aggregates.time.is_clear else None
    if (
        glossary.label
        and time
        and time.header not in aggregates.key
        and aggregates.table.column(time.header).grain is None
    ):
        time = None  # the year in which each thing was founded or written is no span that the table covers
    is_panel = by is not None and time is not None and by.header in aggregates.key and not glossary.rows
    parts = {"size": not pool.conditions and not is_panel, "groups": by, "first last": time}
    wanted = [names for names, is_wanted in parts.items() if is_wanted]
    finding = Overview(by.header if by else None, time.header if time else None)
    if len(wanted) > 1:
        yield Candidate("overview", finding, wanted, _WORTH, ())
    elif parts["size"] and glossary.rows:
        yield Candidate("overview", Lone(finding.values()["size"]), [], _WORTH, ())


def _lists_things(aggregates: TableAggregates, category: Meaning) -> bool:
    """Return whether its values can be counted as things. A ticket's "state" has four values, and no four states."""
    if aggregates.pool.conditions or not category.is_clear or not column_words(category.name).entity:
        return False
    stats = aggregates.table.column(category.header).stats
    are_names = 2 * sum(all(map(is_common_word, cell.split())) for cell in stats.spellings) < len(stats.spellings)
    # A log's column of countries or states often holds other places too, so only a panel's members are counted.
    return isinstance(stats.least, str) and are_names and category.header in aggregates.key and " " not in category.name
