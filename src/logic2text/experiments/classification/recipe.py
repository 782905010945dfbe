"""A classifier's run: its settings, and the examples that they choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from logic2text.experiments.classification.classifier import MAX_LENGTH
from logic2text.training.settings import Settings, setting
from pairaudit.examples import Cluster, Example, examples_of, related_to, unrelated_to
from pairaudit.fields import Columns
from pairaudit.sets import PAIRED, SetName, sample
from tablelogic import InputError


@dataclass(frozen=True, kw_only=True)
class ClassifierRecipe(Settings):
    """A classifier's training settings. docs/pairs.md says how sets are named."""

    backbone: str = setting("FacebookAI/roberta-base", "any checkpoint for AutoModelForSequenceClassification")
    train: tuple[str, ...] = setting(("snli:train",), "sets, which contribute alike")
    size: int = setting(0, "training examples; 0 for all", 0)
    fill: str | None = setting(None, "a set that makes up what `train` lacks of `size`")
    resample: bool = setting(False, "let the seed choose the examples too")
    validation: str | None = setting(None, "a set that chooses the epoch; without one, the run ends with the last")
    epochs: int = setting(3, "passes over the examples", 1)
    batch_size: int = setting(16, "examples in a step", 1)
    learning_rate: float = setting(2e-5, "the peak learning rate", 0)
    warmup: float = setting(0.1, "the share of steps that warm up", 0)
    dropout: bool = setting(True, "keep the backbone's dropout; a CPU is faster without")
    freeze_embeddings: bool = setting(False, "leave the token embeddings as they are")
    max_length: int = setting(MAX_LENGTH, "tokens kept of an example; the longer text is cut first", 8)
    bf16: bool = setting(False, "train and label in bfloat16 mixed precision")
    text: tuple[str, ...] = setting((), "for your own files, as in `logic2text audit pairs`")
    label: str | None = setting(None, "likewise")
    revised_text: tuple[str, ...] = setting((), "likewise")
    revised_label: str | None = setting(None, "likewise")
    pair_id: str | None = setting(None, "likewise")
    is_seed: str | None = setting(None, "likewise")
    encoding: str | None = setting(None, "likewise")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.train:
            raise InputError("train must name at least one set")
        if self.fill and not self.size:
            raise InputError("fill needs a size to fill up to")

    @property
    def set_names(self) -> list[SetName]:
        return [SetName.parse(name) for name in (*self.train, self.fill, self.validation) if name]

    def read(self, name: SetName | str) -> list[Cluster]:
        columns = Columns(self.text, self.label, self.revised_text, self.revised_label, self.pair_id, self.is_seed)
        return (SetName.parse(name) if isinstance(name, str) else name).load(self.data_dir, columns, self.encoding)

    def with_relatives(self, written: str) -> list[Cluster]:
        """Read a set together with the seeds and revisions that its filter or size left out."""
        name = SetName.parse(written)
        whole = name._replace(filter=name.filter if name.filter == "unpaired" else None, size=None)
        clusters = self.read(name)
        return clusters if whole == name else clusters + related_to(self.read(whole), clusters)

    def examples(self) -> tuple[list[Example], list[Example]]:
        """Return the training and validation examples. Relatives of held-out pairs are left out of training."""
        validation = self.read(self.validation) if self.validation else []
        # BoolQ's revised questions and its original training set were split independently.
        public = {name.source.removesuffix("-original").removesuffix("-typed") for name in self.set_names}
        related = [name for name in PAIRED if name.removesuffix("-typed") in public]
        names = [*(f"{name}:test" for name in related), *filter(None, [self.validation])]
        held_out = [cluster for name in names for cluster in self.with_relatives(name)]
        pools = [unrelated_to(self.read(name), held_out) for name in self.train]
        rng = Random(self.seed if self.resample else 0)
        chosen = examples_of(sample(pools, self.size, rng) if self.size else [one for pool in pools for one in pool])
        if self.fill:
            taken = [*held_out, *map(Cluster, chosen)]
            chosen += examples_of(sample([unrelated_to(self.read(self.fill), taken)], self.size - len(chosen), rng))
        self._require_enough(chosen)
        return chosen, examples_of(validation)

    def _require_enough(self, chosen: Sequence[Example]) -> None:
        if len(chosen) < self.size or len({example.label for example in chosen}) < 2:
            raise InputError(
                f"{', '.join(self.train)} gives {len(chosen):,} examples beside those that are held out, and the run "
                f"needs {f'{self.size:,}, with ' if self.size else ''}two labels or more. Name more sets."
            )
