"""Pad encoded records into a batch, and build their masks."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import PreTrainedTokenizerBase, ProcessorMixin

from logic2text.backbones import BACKBONES
from logic2text.masked_input_ids import MaskedInputIds
from logic2text.structure_mask import IGNORED_LABEL, build_structure_mask


class DataCollatorWithStructureMask:
    """Collate the processor's features into `input_ids`, `attention_mask`, `structure_mask` and `labels`.

    Padding goes on the side that the processor chose: right for an encoder, left for a decoder. A masked encoder's
    batch has its labels again as `target_ids`, because label smoothing keeps `labels` from the model. A model that
    cannot take the mask refuses a batch that has one.

    Args:
        processor: the processor that encoded the records, or a tokenizer for features from `tree_structure`.
        pad_to_multiple_of: round each padded length up to a multiple of this.
        tokenizer: the stock collators' name for `processor`.

    Example:
        >>> from transformers import AutoTokenizer
        >>> from logic2text import Logic2TextProcessor
        >>> processor = Logic2TextProcessor(AutoTokenizer.from_pretrained("google-t5/t5-small"))
        >>> list(DataCollatorWithStructureMask(processor)([processor({"logic_str": "only { all_rows }"})]))
        ['input_ids', 'attention_mask', 'structure_mask']
    """

    processor: Any = None

    def __init__(
        self,
        processor: ProcessorMixin | PreTrainedTokenizerBase | None = None,
        pad_to_multiple_of: int | None = None,
        *,
        tokenizer: ProcessorMixin | PreTrainedTokenizerBase | None = None,
    ) -> None:
        if (processor is None) == (tokenizer is None):
            raise TypeError("Give the collator either a processor or a tokenizer.")
        self.processor = tokenizer if processor is None else processor
        self.pad_to_multiple_of = pad_to_multiple_of

    @property
    def tokenizer(self) -> PreTrainedTokenizerBase:
        return getattr(self.processor, "tokenizer", self.processor)

    def __call__(self, features: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        if not features or "input_ids" not in features[0]:
            raise ValueError("The collator takes encoded records: pass `dataset.map(processor)` to the Trainer.")

        def padded(name: str, value: int) -> torch.Tensor:
            if any(feature.get(name) is None for feature in features):
                source = "sentence" if name == "labels" else name
                raise ValueError(f"Some records of this batch have no {source}. Encode them all with one processor.")
            rows = [torch.as_tensor(feature[name], dtype=torch.long) for feature in features]
            length = max(map(len, rows))
            length += -length % (self.pad_to_multiple_of or 1)
            if name == "structure":  # graphs differ in their number of parents
                width = max(row.shape[1] for row in rows)
                rows = [torch.nn.functional.pad(row, (0, width - row.shape[1])) for row in rows]
            rows.append(rows[0].new_empty(length, *rows[0].shape[1:]))  # it sets the length, and is then dropped
            return pad_sequence(rows, True, value, self.tokenizer.padding_side)[:-1]

        def has(name: str) -> bool:
            return any(feature.get(name) is not None for feature in features)

        batch = {
            "input_ids": padded("input_ids", self.tokenizer.pad_token_id),
            "attention_mask": padded("attention_mask", 0),
        }
        if not has("structure") and getattr(self.processor, "use_structure_mask", True):
            lost = (
                "This batch has no structure. The Trainer drops it for a model that cannot take the mask: use a "
                f"StructureMasked… class, which these model types have: {', '.join(BACKBONES)}."
            )
            if self.processor is not self.tokenizer:
                raise ValueError(f"{lost} Else encode all records with this processor.")
            warnings.warn(lost, stacklevel=2)  # a bare tokenizer does not say whether masks are meant
        if has("structure"):
            batch["input_ids"] = batch["input_ids"].as_subclass(MaskedInputIds)
            real = batch["attention_mask"].bool()
            batch["structure_mask"] = build_structure_mask(padded("structure", 0)) & real[:, :, None] & real[:, None, :]
        if has("labels"):
            batch["labels"] = padded("labels", IGNORED_LABEL)
            if has("structure") and features[0]["labels"][0] != IGNORED_LABEL:  # a decoder's begin with its prompt
                batch["target_ids"] = batch["labels"].clone()
        return batch
