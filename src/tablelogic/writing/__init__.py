"""The one way from forms to sentences: the rules or any model propose, and the guard chooses."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from tablelogic.errors import InputError
from tablelogic.io.records import form_of, name_of
from tablelogic.realization import realize
from tablelogic.writing.guard import MODEL, RULES, Sentence, guarded

Records = Sequence[Mapping[str, Any]]


class Proposer(Protocol):
    def propose(self, records: Records) -> Sequence[list[str] | InputError]:
        """For each record its candidate sentences, best first, or why it has none."""


class Rules:
    def propose(self, records: Records) -> list[list[str] | InputError]:
        return [self._propose(record) for record in records]

    def _propose(self, record: Mapping[str, Any]) -> list[str] | InputError:
        try:
            return [realize(record["logic_str"], record.get("topic") or "")]
        except InputError as error:
            return InputError(f"{name_of(record)}: {error}")


def write(records: Records, proposer: Proposer, guard: bool = True) -> list[Sentence | InputError]:
    """A sentence or an error for each record. The rules need no guard."""
    source = RULES if isinstance(proposer, Rules) else MODEL

    def chosen(record: Mapping[str, Any], candidates: list[str]) -> Sentence:
        if guard and source == MODEL:
            return guarded(form_of(record), record.get("topic") or "", candidates)
        return Sentence(candidates[0], source)

    pairs = zip(records, proposer.propose(records), strict=True)
    return [found if isinstance(found, InputError) else chosen(record, found) for record, found in pairs]
