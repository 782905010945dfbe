"""What the `evaluate` modules in metrics/ compute. Users' caches hold copies of those, so these names stay."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from tablelogic.evaluation.scored_example import ScoredExample
from tablelogic.evaluation.style import warn_of_style
from tablelogic.language.parser import parse


class Result(dict[str, Any]):
    """A metric's result. It lists only numbers, so that a Trainer can log it, but `details` can be looked up too."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.details: dict[str, Any] = {}

    def __missing__(self, key: str) -> Any:
        return self.details[key]


def share_without(faults: Sequence[Sequence[Any]], name: str, key: str, details: bool) -> dict[str, Any]:
    """Return the share of sentences with no fault under `name`, and the faults under `key`, listed with `details`."""
    result = Result({name: sum(not found for found in faults) / len(faults) if faults else math.nan})
    result.details = {key: faults}
    return dict(result) | result.details if details else result


def batch_of_one(inputs: dict[str, Any]) -> dict[str, list]:
    """Turn the keywords of `add` into those of `add_batch`. `evaluate.combine` passes them in the plural."""
    plurals = {"prediction": "predictions", "reference": "references", "caption": "captions"}
    return {plurals.get(name, name): [value] for name, value in inputs.items()}


def as_lists(references: Iterable[str | Iterable[str] | None]) -> list[list[str]]:
    """Return each sentence's references as a list, whether it has one, several or none."""
    each = ([given] if given is None or isinstance(given, str) else given for given in references)
    return [list(filter(None, several)) for several in each]


def attempts(
    forms: Sequence[str], predictions: Sequence[str], references: Sequence[Sequence[str]], normalize: bool
) -> list[ScoredExample]:
    parsed = list(map(parse, forms))
    made = [ScoredExample(*example) for example in zip(parsed, predictions, references, strict=True)]
    if normalize:
        return [attempt.normalized() for attempt in made]
    warn_of_style(parsed, predictions, chain(*references))
    return made
