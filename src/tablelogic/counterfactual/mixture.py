"""Original and counterfactual records in a given ratio, drawn afresh for each epoch."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT, EditMixture
from tablelogic.counterfactual.header_pools import header_pools
from tablelogic.counterfactual.header_replacement import HeaderReplacement
from tablelogic.errors import InputError

STRATEGIES = ("random", "disturb", "mix")
MAX_EPOCH_SIZE = 100_000_000


class Mixture:
    """An epoch of training data: the originals, followed by `ratio` times as many counterfactuals.

    At an infinite ratio it is counterfactuals alone, as many as there are originals. Each example depends only on the
    seed, the epoch and its index, so nothing is stored and a resumed run sees what an unbroken one would.
    Counterfactuals come from the paper's `strategy` or, given `edits`, from typed edits in those shares.
    """

    def __init__(
        self,
        records: Sequence[Mapping[str, Any]],
        strategy: str = "mix",
        ratio: float = 1.0,
        seed: int = 0,
        edits: str | Mapping[str, float] | None = None,
        omission_weight: float = DEFAULT_OMISSION_WEIGHT,
        reviewed: Sequence[Mapping[str, Any]] = (),
        reviewed_share: float = 0.0,
        grounded: bool = False,
    ) -> None:
        if strategy not in STRATEGIES:
            raise InputError(f"the strategy must be one of {', '.join(STRATEGIES)}, not {strategy!r}")
        if not ratio >= 0:
            raise InputError(f"the ratio must be 0 or more, or inf; got {ratio}")
        if math.isfinite(ratio) and ratio * len(records) > MAX_EPOCH_SIZE:
            raise InputError(f"a ratio of {ratio:g} gives more than {MAX_EPOCH_SIZE:,} records. Use inf, or less.")
        records = list(records)
        self.strategy, self.seed = strategy, seed
        self.originals = [] if math.isinf(ratio) else records
        self.counterfactual_count = len(records) if math.isinf(ratio) else round(ratio * len(records))
        self.edits = None
        if edits is not None and ratio:
            self.edits = EditMixture(records, edits, omission_weight, reviewed, reviewed_share, grounded)
        replaces_headers = ratio and edits is None
        self.eligible = [edit for record in records if replaces_headers and (edit := HeaderReplacement.of(record))]
        if self.counterfactual_count and not self.eligible and not self.edits:
            raise InputError(
                "no record is eligible for header replacement, which needs a sentence that has every word of its "
                "form's columns. Add such records, or use a ratio of 0."
            )
        Random(seed).shuffle(self.eligible)
        self.pools = header_pools(records) if replaces_headers and strategy != "random" else None

    def __len__(self) -> int:
        return len(self.originals) + self.counterfactual_count

    def source(self, index: int, epoch: int = 0) -> Mapping[str, Any]:
        """Return the record that an example is made from."""
        if index < len(self.originals):
            return self.originals[index]
        if self.edits:
            return self.example(index, epoch)
        return self.eligible[self._lap_and_place(index, epoch)[1]].record

    def example(self, index: int, epoch: int = 0) -> dict[str, Any]:
        """Return a record whose `edit` is "none", "header_random", "header_disturb" or a typed edit's name."""
        if index < len(self.originals):
            return {**self.originals[index], "edit": "none"}
        rng = Random(f"{self.seed} {epoch} {index}")
        if self.edits:
            return self.edits.draw(rng)
        lap, place = self._lap_and_place(index, epoch)
        # Mix alternates from one record to the next, and for each record from one lap to the next.
        strategy = STRATEGIES[(lap + place) % 2] if self.strategy == "mix" else self.strategy
        edited = self.eligible[place].draw(rng, self.pools if strategy == "disturb" else None)
        return edited | {"edit": f"header_{strategy}"}

    def _lap_and_place(self, index: int, epoch: int) -> tuple[int, int]:
        """Return the lap through the eligible records and the place in it. An epoch goes on where the last stopped."""
        return divmod(epoch * self.counterfactual_count + index - len(self.originals), len(self.eligible))
