"""Random true claims about a table, from the whole of Logic2Text's grammar."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from tablelogic.claims import aggregate, comparison, count, extreme, lookup, quantified, unique
from tablelogic.claims.base import all_of
from tablelogic.language.forms import Form, Node
from tablelogic.search.composer import Composer
from tablelogic.writing.context import table_of

_TABLES_TRIED = 50


def _two_claims(composer: Composer) -> Node:
    simple = (count.compose, extreme.compose_value, aggregate.compose, quantified.compose, extreme.compose_row)
    return all_of([kind(composer) for kind in composer.rng.sample(simple, 2)])


# With their shares of the draws. Those with more ways to vary get more.
KINDS: dict[Callable[[Composer], Node], float] = {
    count.compose: 10,
    extreme.compose_row: 30,
    extreme.compose_value: 8,
    aggregate.compose: 10,
    quantified.compose: 10,
    unique.compose: 10,
    lookup.compose: 4,
    comparison.compose_rows: 11,
    comparison.compose_groups: 3,
    _two_claims: 4,
}


def compose(records: Sequence[Mapping[str, Any]], rng: Random) -> tuple[Mapping[str, Any], Form] | None:
    """Draw a record and a new true claim about its table. The kind is drawn first, so hard kinds keep their share."""
    (kind,) = rng.choices(list(KINDS), list(KINDS.values()))
    for record in rng.choices(records, k=_TABLES_TRIED if records else 0):
        if (table := table_of(record)) and (form := Composer(table, rng).claim(kind)):
            return record, form
    return None
