"""The training set as the Trainer sees it."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from torch.utils.data import Dataset

from logic2text.processing import Logic2TextProcessor
from tablelogic.counterfactual.mixture import Mixture

_BATCHES_SORTED_TOGETHER = 50


class CounterfactualDataset(Dataset):
    """Encoded originals and counterfactuals, `ratio` of the latter to one of the former, drawn afresh each epoch.

    It shuffles itself, into runs of `batch_size` examples of like length. Train on it with
    `train_sampling_strategy="sequential"`: that keeps padding low and a resumed run exact, and with a random sampler
    accelerate does not always pass the epoch on to a dataset.
    """

    def __init__(
        self,
        records: Sequence[Mapping[str, Any]],
        processor: Logic2TextProcessor,
        strategy: str = "mix",
        ratio: float = 1.0,
        seed: int = 0,
        batch_size: int = 1,
    ) -> None:
        for index, record in enumerate(records):  # an overlong record must not surface an hour into training
            processor.encode(record, index)
        self._mixture = Mixture(records, strategy, ratio, seed)
        self._processor, self._batch_size = processor, batch_size
        self._epoch = -1
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        if epoch == self._epoch:
            return
        self._epoch = epoch
        rng = Random(f"order {self._mixture.seed} {epoch}")
        indices = rng.sample(range(len(self)), len(self))
        whole = len(indices) - len(indices) % self._batch_size
        window = self._batch_size * _BATCHES_SORTED_TOGETHER
        batches = []
        for start in range(0, whole, window):
            alike = sorted(indices[start : min(start + window, whole)], key=self._length)
            batches += [alike[at : at + self._batch_size] for at in range(0, len(alike), self._batch_size)]
        rng.shuffle(batches)
        self._order = [index for batch in batches for index in batch] + indices[whole:]

    def _length(self, index: int) -> int:
        record = self._mixture.source(index, self._epoch)
        return len(record.get("topic") or "") + len(str(record["logic_str"]))

    def __len__(self) -> int:
        return len(self._mixture)

    def __getitem__(self, index: int) -> dict[str, list]:
        return self._processor.encode(self._mixture.example(self._order[index], self._epoch))
