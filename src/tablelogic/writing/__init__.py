"""The one way from forms to sentences: the rules or any model propose, and the guard chooses."""

from collections.abc import Mapping, Sequence
from itertools import compress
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
    """A sentence or an error for each record. The rules need no guard.

    A model is asked only for forms whose analytic operators are among its `analytic_operators`.
    """
    source = RULES if isinstance(proposer, Rules) else MODEL

    def chosen(record: Mapping[str, Any], candidates: list[str]) -> Sentence:
        if guard and source == MODEL:
            return guarded(form_of(record), record.get("topic") or "", candidates)
        return Sentence(candidates[0], source)

    known = getattr(proposer, "analytic_operators", ())
    asked = [source == RULES or _analytic_operators(record) <= set(known) for record in records]
    proposed = iter(proposer.propose(list(compress(records, asked))))

    def sentence(record: Mapping[str, Any], is_asked: bool) -> Sentence | InputError:
        if not is_asked:
            return write([record], Rules())[0]
        return found if isinstance(found := next(proposed), InputError) else chosen(record, found)

    return list(map(sentence, records, asked))


def _analytic_operators(record: Mapping[str, Any]) -> set[str]:
    try:
        return {node.text for node in form_of(record).root.calls() if node.operator.is_analytic}
    except InputError:  # which the proposer reports
        return set()
