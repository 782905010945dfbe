"""The training set as the Trainer sees it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from torch.utils.data import Dataset

from logic2text.processing import Logic2TextProcessor
from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT
from tablelogic.counterfactual.human_sentences import with_own_context
from tablelogic.counterfactual.mixture import Mixture

T = TypeVar("T")
Features = dict[str, list]

_BATCHES_SORTED_TOGETHER = 50
_BANDS = 16


class CounterfactualDataset(Dataset):
    """A training set of encoded originals and counterfactuals, which are drawn afresh each epoch.

    It shuffles itself into batches of like length. Train on it with `train_sampling_strategy="sequential"`: that keeps
    padding low and a resumed run exact, and with a random sampler accelerate does not always pass the epoch on.

    Args:
        records: the originals, each with `logic_str` and `sent`.
        processor: encodes the examples.
        strategy: how the paper's method replaces headers: "random", "disturb" or "mix".
        ratio: counterfactuals for each original: 0 for none, inf for them alone.
        seed: seeds the order and the counterfactuals.
        batch_size: the Trainer's, so that each batch has examples of like length.
        group_by_sentence: measure length by the encoded sentence and input, not by the form's text.
        edits: the shares of typed edits, which then take the place of `strategy`.
        omission_weight: with `edits`, what a sentence counts for if it leaves a column unnamed.
        reviewed: with `edits`, further records, which the checker does not filter.
        reviewed_share: how much of each type of edit comes from those.
        grounded: with `edits`, keep only sentences that neither add to their input nor drop a part of it.

    Example:
        >>> from transformers import AutoTokenizer
        >>> processor = Logic2TextProcessor(AutoTokenizer.from_pretrained("google-t5/t5-small"))
        >>> record = {"logic_str": "eq { max { all_rows ; score } ; 9 } = true", "sent": "the top score is 9 ."}
        >>> len(CounterfactualDataset([record], processor, "random", ratio=3))
        4
    """

    def __init__(
        self,
        records: Sequence[Mapping[str, Any]],
        processor: Logic2TextProcessor,
        strategy: str = "mix",
        ratio: float = 1.0,
        seed: int = 0,
        batch_size: int = 1,
        group_by_sentence: bool = False,
        edits: str | Mapping[str, float] | None = None,
        omission_weight: float = DEFAULT_OMISSION_WEIGHT,
        reviewed: Sequence[Mapping[str, Any]] = (),
        reviewed_share: float = 0.0,
        grounded: bool = False,
    ) -> None:
        if processor.reads_context:
            records, reviewed = with_own_context(records), with_own_context(reviewed)
        self.records = [*records, *reviewed]
        for index, record in enumerate(self.records):  # an overlong one must not surface an hour into training
            processor.encode(record, index, to_learn=True)
        self._mixture = Mixture(
            records, strategy, ratio, seed, edits, omission_weight, reviewed, reviewed_share, grounded
        )
        self._processor, self._batch_size = processor, batch_size
        self._group_by_sentence = group_by_sentence
        self._epoch = -1
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        if epoch == self._epoch:
            return
        self._epoch = epoch
        rng = Random(f"order {self._mixture.seed} {epoch}")
        indices = rng.sample(range(len(self)), len(self))
        if self._group_by_sentence:
            self._order, self._window_start = indices, -1
            return
        whole = len(indices) - len(indices) % self._batch_size
        windows = _chunks(indices[:whole], self._batch_size * _BATCHES_SORTED_TOGETHER)
        batches = [batch for window in windows for batch in _chunks(sorted(window, key=self._length), self._batch_size)]
        rng.shuffle(batches)
        self._order = [index for batch in batches for index in batch] + indices[whole:]

    def new_wordings(self, count: int) -> list[dict[str, Any]]:
        """Draw up to `count` records of typed edits, apart from those trained on. Their words may be new."""
        edits, rng = self._mixture.edits, Random(0)
        return [edits.draw(rng) for _ in range(min(count, len(self)))] if edits else []

    def _length(self, index: int) -> int:
        record = self._mixture.source(index, self._epoch)
        return len(record.get("topic") or "") + len(str(record["logic_str"]))

    def __len__(self) -> int:
        return len(self._mixture)

    def __getitem__(self, index: int) -> Features:
        if not self._group_by_sentence:
            return self._encode(self._order[index])
        size = self._batch_size * _BANDS**2
        start, offset = index - index % size, index % size
        if start != self._window_start:
            self._window_start, self._window = start, self._grouped(self._order[start : start + size])
        return self._window[offset]

    def _encode(self, index: int) -> Features:
        return self._processor.encode(self._mixture.example(index, self._epoch), to_learn=True)

    def _grouped(self, indices: list[int]) -> list[Features]:
        """Cut into bands by the sentence's length, and each band into batches by the input's."""
        examples = [self._encode(index) for index in indices]
        whole = len(examples) - len(examples) % self._batch_size
        by_sentence = sorted(examples[:whole], key=lambda example: len(example["labels"]))
        batches = [
            batch
            for band in _chunks(by_sentence, self._batch_size * _BANDS)
            for batch in _chunks(sorted(band, key=lambda example: len(example["input_ids"])), self._batch_size)
        ]
        Random(f"batches {indices[0]}").shuffle(batches)
        return [example for batch in batches for example in batch] + examples[whole:]


def _chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
