"""Draws examples of each edit type in given shares (Joshi and He 2022: a model learns only what the edits vary)."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import Any, TypeGuard

from tqdm.auto import tqdm

from tablelogic.checking import check
from tablelogic.counterfactual import clause_edits, leaf_edits, operator_edits
from tablelogic.counterfactual.composition import compose
from tablelogic.counterfactual.grounding import is_grounded, missing_columns, with_form_spelling
from tablelogic.counterfactual.human_sentences import faithful_pair, unnamed_columns, weight_of
from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.counterfactual.reviewed_sentences import REVIEWED_EDITS, SUBSTITUTIONS, allows_edit, reviewed_pair
from tablelogic.english.words import plural, singular, space_out
from tablelogic.errors import InputError, did_you_mean
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.realization import Realizer
from tablelogic.wording.row_nouns import DEFAULT_NOUN
from tablelogic.writing.context import stated_rows

Edit = Callable[[Pair, ReplacementPool, Random], Iterator[Pair]]

EDITS: dict[str, Edit] = {
    "header": leaf_edits.header,
    "value": leaf_edits.value,
    "noun": leaf_edits.noun,
    "style": leaf_edits.style,
    "roles": leaf_edits.roles,
    "direction": operator_edits.direction,
    "quantifier": operator_edits.quantifier,
    "ordinal": operator_edits.ordinal,
    "negation": operator_edits.negation,
    "insert_filter": clause_edits.insert_filter,
    "delete_filter": clause_edits.delete_filter,
    "delete_caption": clause_edits.delete_caption,
}
_NEW_FORMS = ("composed", "paraphrased", "unseen")
EDIT_TYPES = ("none", *EDITS, *_NEW_FORMS)
# What "all" stands for. Stored recipes and sweeps depend on these shares.
ALL_EDITS = {
    "none": 12.0,
    "header": 13.0,
    "value": 8.0,
    "roles": 3.0,
    "direction": 9.0,
    "quantifier": 3.0,
    "ordinal": 3.0,
    "negation": 2.0,
    "insert_filter": 10.0,
    "delete_filter": 1.0,
    "delete_caption": 4.0,
    "composed": 32.0,
}
DEFAULT_OMISSION_WEIGHT = 0.2

_TRIES = 300
_WORDINGS_TRIED = 3
_TOPIC_SHARES = (16, 2, 1)  # a caption, the rows' noun, nothing
# A form is kept half the time if people have said its shape this often.
_FAMILIAR = 5


def read_shares(written: str | Mapping[str, Any]) -> dict[str, float]:
    """Parse the shares of edit types from a mapping, from "all", or from "header=2,value", where a bare name is 1."""
    if isinstance(written, str):
        if written.strip().lower() == "all":
            return dict(ALL_EDITS)
        parts = [part.partition("=") for part in written.split(",") if part.strip()]
        written = {name: share or 1 for name, _, share in parts}
    shares = {}
    for key, share in written.items():
        if (name := str(key).strip().lower().replace("-", "_")) not in EDIT_TYPES:
            hint = did_you_mean(name, EDIT_TYPES) or f" The types are {', '.join(EDIT_TYPES)}."
            raise InputError(f"{key!r} is not an edit type.{hint}")
        try:
            shares[name] = float(share)
        except (TypeError, ValueError):
            shares[name] = math.nan
        if not 0 <= shares[name] < math.inf:
            raise InputError(f"the share of {name} must be a number, 0 or more, not {share!r}")
    if not any(shares.values()):
        raise InputError("at least one edit type needs a share above 0, as in header=2,value=1")
    return {name: shares[name] for name in EDIT_TYPES if shares.get(name)}


def apply_edit(name: str, pair: Pair, pool: ReplacementPool, rng: Random) -> Pair | None:
    """Return the first edited pair whose sentence says the new form and not the old one, or None."""
    for edited in EDITS[name](pair, pool, rng):
        # The checker misses words that a form lacks, and so cannot tell these sentences from the old form's.
        only_adds = name in ("insert_filter", "delete_caption", "header", "noun", "style", "roles")
        if edited.is_faithful() and (only_adds or not check(pair.form, edited.sentence, pair.caption).ok):
            return edited
    return None


class EditMixture:
    """Draws training examples of each edit type in the given shares.

    `reviewed` records give `reviewed_share` of the examples of each type that they allow. With `grounded`, no example
    has a word or figure that its input lacks, or leaves out a part of its form.
    """

    def __init__(
        self,
        records: Sequence[Mapping[str, Any]],
        shares: str | Mapping[str, Any],
        omission_weight: float = DEFAULT_OMISSION_WEIGHT,
        reviewed: Sequence[Mapping[str, Any]] = (),
        reviewed_share: float = 0.0,
        grounded: bool = False,
    ) -> None:
        if not 0 < omission_weight <= 1:
            raise InputError(f"the omission weight must be above 0 and at most 1, not {omission_weight}")
        self.shares = read_shares(shares)
        progress = tqdm(records, "Checking sentences", leave=False, delay=2, disable=None)
        self.pairs = [pair for record in progress if (pair := faithful_pair(record))]
        self._reviewed, self._reviewed_share = list(map(reviewed_pair, reviewed)), reviewed_share
        self._grounded = grounded
        if grounded:
            # A reader has found the reviewed sentences whole, which no list of words could.
            pairs = tqdm(self._reviewed, "Grounding sentences", leave=False, delay=2, disable=None)
            self._reviewed = list(filter(is_grounded, map(with_form_spelling, pairs)))
            self.pairs = [pair for pair in self.pairs if is_grounded(pair) and not missing_columns(pair)]
        self._pool = ReplacementPool(records)
        self._weights = list(accumulate(weight_of(pair, omission_weight) for pair in self.pairs))
        self._reviewed_pool = ReplacementPool([pair.source for pair in self._reviewed])
        self._human_shapes = Counter(shape_of(pair.form.root) for pair in self.pairs)
        self._shapes = self._human_shapes + Counter(shape_of(pair.form.root) for pair in self._reviewed)
        self._fallbacks = {name: self._any_example(name) for name in self.shares}

    def draw(self, rng: Random, name: str | None = None) -> dict[str, Any]:
        """Draw a record of the named type, or of one chosen by the shares. Its `edit` field holds the type."""
        name = name or rng.choices(list(self.shares), list(self.shares.values()))[0]
        if self._reviewed and name in REVIEWED_EDITS and rng.random() < self._reviewed_share:
            edited = (self._reviewed_attempt(name, rng) for _ in range(_TRIES))
            if pair := next(filter(self._is_fit, edited), None):
                record = pair.as_record() | {"edit": name}
                del record["table_header"], record["table_cont"]
                return record
        attempts = (self._attempt(name, rng) for _ in range(_TRIES))
        return next(filter(self._is_fit, attempts), self._fallbacks[name]).as_record() | {"edit": name}

    def _is_fit(self, pair: Pair | None) -> TypeGuard[Pair]:
        return pair is not None and (not self._grounded or is_grounded(pair))

    def _any_example(self, name: str) -> Pair:
        """Return an example to use when a draw finds none, or raise if no record allows this type."""
        rng = Random(0)
        if name in EDITS:
            attempts = (apply_edit(name, pair, self._pool, rng) for _ in range(3) for pair in self.pairs)
        else:
            attempts = (self._attempt(name, rng) for _ in range(_TRIES))
        if example := next(filter(self._is_fit, attempts), None):
            return example
        needs = "table_header and table_cont" if name in (*_NEW_FORMS, "insert_filter") else "a sentence that suits it"
        needs = "a `rows` that its sentence uses" if name == "noun" else needs
        raise InputError(
            f"no record allows the edit {name!r}, which needs {needs}. The checker passes {len(self.pairs):,} of the "
            "sentences. Add records, or leave that edit out."
        )

    def _attempt(self, name: str, rng: Random) -> Pair | None:
        if name == "unseen":
            return self._unseen(rng)
        if name in _NEW_FORMS:
            return self._composed(rng, paraphrases=name == "paraphrased")
        if not self.pairs:
            return None
        (pair,) = rng.choices(self.pairs, cum_weights=self._weights)
        return pair if name == "none" else apply_edit(name, pair, self._pool, rng)

    def _reviewed_attempt(self, name: str, rng: Random) -> Pair | None:
        pair = rng.choice(self._reviewed)
        if name == "none":
            return pair
        if name == "style" and _is_familiar(pair.form.root, self._human_shapes, rng):
            return None  # in their own style, people's wording is the one to learn
        if name in SUBSTITUTIONS:
            return next(EDITS[name](pair, self._reviewed_pool, rng), None)
        return apply_edit(name, pair, self._reviewed_pool, rng) if allows_edit(name, pair) else None

    def _unseen(self, rng: Random) -> Pair | None:
        """Compose a form whose shape no training sentence has, and word it by the rules."""
        if not (drawn := compose(self._pool.with_tables, rng)) or self._shapes[shape_of(drawn[1].root)]:
            return None
        record, form = drawn
        noun, caption = singular(stated_rows(record)) or self._pool.noun(record), record.get("topic") or ""
        if noun == DEFAULT_NOUN:
            return None
        source = {**record, "rows": plural(noun)}
        return _with_rule_sentence(Pair(form, "", caption, source), caption, noun, rng, paraphrases=rng.random() < 0.5)

    def _composed(self, rng: Random, paraphrases: bool) -> Pair | None:
        """Compose a form and word it by the rules.

        Shapes that people have often said are mostly dropped, or a model would learn to write like the rules.
        """
        if not (drawn := compose(self._pool.with_tables, rng)):
            return None
        record, form = drawn
        noun = self._pool.noun(record)
        (topic,) = rng.choices([record.get("topic") or "", plural(noun), ""], _TOPIC_SHARES)
        if topic and _is_familiar(form.root, self._shapes, rng):
            return None
        setting = "" if topic == plural(noun) else topic
        return _with_rule_sentence(
            Pair(form, "", topic, record), setting, noun if topic else DEFAULT_NOUN, rng, paraphrases
        )


def _is_familiar(root: Node, shapes: Counter[Hashable], rng: Random) -> bool:
    """Draw whether to pass over a form, which is the likelier the more often its shape has been said."""
    return rng.random() > _FAMILIAR / (_FAMILIAR + shapes[shape_of(root)])


def _with_rule_sentence(pair: Pair, setting: str, noun: str, rng: Random, paraphrases: bool) -> Pair | None:
    """Word a pair a few times by the rules, and keep the sentence that names the most columns if it passes."""
    wordings = []
    for _ in range(_WORDINGS_TRIED):
        text = Realizer(pair.form.root, None, rng.getrandbits(32), noun, paraphrases).sentence(setting)
        wordings.append(replace(pair, sentence=space_out(text) if pair.source["sent"].islower() else text))
    fullest = min(wordings, key=lambda one: len(unnamed_columns(one)))
    return fullest if fullest.is_faithful() else None


def shape_of(node: Node) -> Hashable:
    """Return what decides a sentence's structure: the operators without direction, and the kinds of cell reported."""
    if not node.args:
        return None
    operator = node.operator
    words = column_words(node.column) if operator.family is Family.HOP else None
    column = words and (words.sense if words.sense is not Sense.PLAIN else words.is_category)
    is_denial = operator.relation is Relation.NOT_EQ
    return operator.family, is_denial, abs(operator.direction), column, *map(shape_of, node.args)
