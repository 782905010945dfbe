"""Forms that differ from real ones by one typed edit. The checker has no part in them, so it can be tested on them."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from tablelogic import InputError
from tablelogic.counterfactual.edit_mixture import EDITS
from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.io.records import form_of

_KEEP_THE_FORM = ("noun", "style", "delete_caption")
PERTURBATIONS = tuple(name for name in EDITS if name not in _KEEP_THE_FORM)


class Perturbed(NamedTuple):
    source: int
    """The real record's index."""
    edit: str
    form: str


def perturbed(
    records: Sequence[Mapping[str, Any]], shares: Mapping[str, float] | None, count: int, rng: Random
) -> list[Perturbed]:
    """Perturb each record's form at most once, by a random edit that it allows. A `count` of 0 is no limit."""
    stock, shares, found = ReplacementPool(records), shares or dict.fromkeys(PERTURBATIONS, 1), []
    for index in tqdm(rng.sample(range(len(records)), len(records)), "Perturbing", leave=False, delay=2, disable=None):
        record = records[index]
        pair = Pair(form_of(record), record["sent"], record.get("topic") or "", record)
        for name in _in_drawn_order(shares, rng):
            if edited := next((one for one in EDITS[name](pair, stock, rng) if one.form.root != pair.form.root), None):
                found.append(Perturbed(index, name, str(edited.form)))
                break
        if len(found) == count > 0:
            break
    if not found:
        raise InputError(f"no record allows any of the edits {', '.join(shares)}. Add records, or name other edits.")
    return found


def _in_drawn_order(shares: Mapping[str, float], rng: Random) -> list[str]:
    return sorted(shares, key=lambda name: rng.expovariate(shares[name]))
