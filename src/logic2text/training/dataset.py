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
    """Encoded originals and counterfactuals, `ratio` of the latter to one of the former, drawn afresh each epoch.

    Counterfactuals come from the paper's `strategy` or, given `edits`, from typed edits in those shares. Then
    `reviewed` records, which the checker does not filter, give `reviewed_share` of each type that they allow, and
    `grounded` keeps only sentences that neither add to their input nor drop a part of it.

    It shuffles itself, into runs of `batch_size` examples of like length. Train on it with
    `train_sampling_strategy="sequential"`: that keeps padding low and a resumed run exact, and with a random sampler
    accelerate does not always pass the epoch on to a dataset.

    Length is that of the form's text or, with `group_by_sentence`, that of the encoded sentence and input.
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
        windows = _cut(indices[:whole], self._batch_size * _BATCHES_SORTED_TOGETHER)
        batches = [batch for window in windows for batch in _cut(sorted(window, key=self._length), self._batch_size)]
        rng.shuffle(batches)
        self._order = [index for batch in batches for index in batch] + indices[whole:]

    def new_wordings(self, count: int) -> list[dict[str, Any]]:
        """Records of typed edits, whose words the originals may lack. They are not among those trained on."""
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
            for band in _cut(by_sentence, self._batch_size * _BANDS)
            for batch in _cut(sorted(band, key=lambda example: len(example["input_ids"])), self._batch_size)
        ]
        Random(f"batches {indices[0]}").shuffle(batches)
        return [example for batch in batches for example in batch] + examples[whole:]


def _cut(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
