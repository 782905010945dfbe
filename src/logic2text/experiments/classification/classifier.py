"""A trained sequence classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from tqdm.auto import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from logic2text.saving import quiet_checkpoint_io

BATCH_SIZE = 32
MAX_LENGTH = 256

Texts = Sequence[str]


def encode(texts: Texts, tokenizer: PreTrainedTokenizerBase, max_length: int) -> dict[str, Any]:
    limit = min(max_length, tokenizer.model_max_length)
    return dict(tokenizer(*texts, truncation=True, max_length=limit, split_special_tokens=True))


@dataclass
class Classifier:
    model: PreTrainedModel
    tokenizer: PreTrainedTokenizerBase
    max_length: int = MAX_LENGTH
    bf16: bool = False

    @classmethod
    def load(cls, name: str, max_length: int = MAX_LENGTH, bf16: bool = False) -> Self:
        with quiet_checkpoint_io():
            model = AutoModelForSequenceClassification.from_pretrained(name, use_safetensors=True)
        model = model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
        return cls(model, AutoTokenizer.from_pretrained(name), max_length, bf16)

    @torch.inference_mode()
    def labels(self, examples: Sequence[Texts]) -> list[str]:
        """Return the likeliest label of each example."""
        features = [encode(texts, self.tokenizer, self.max_length) for texts in examples]
        order = sorted(range(len(features)), key=lambda index: len(features[index]["input_ids"]))
        found: dict[int, int] = {}
        for start in tqdm(
            range(0, len(order), BATCH_SIZE), "Labelling", unit="batch", disable=len(order) <= BATCH_SIZE
        ):
            indices = order[start : start + BATCH_SIZE]
            batch = self.tokenizer.pad([features[index] for index in indices], return_tensors="pt")
            with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.bf16):
                logits = self.model(**batch.to(self.model.device)).logits
            found |= zip(indices, logits.argmax(-1).tolist(), strict=True)
        names: Any = self.model.config.id2label
        return [names[found[index]] for index in range(len(features))]
