"""Reorder beams with a sequence classifier that is saved beside the model, as SNOWBALL's evaluator is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from logic2text.saving import quiet_checkpoint_io
from tablelogic.io.records import form_of
from tablelogic.language.compact import compact_pieces
from tablelogic.writing.context import caption_of

AGREE, DIFFER = "agree", "differ"
_MAX_LENGTH = 256


def reranker_input(record: Mapping[str, Any], sentence: str) -> tuple[str, str]:
    """Return the pair of texts that the classifier reads: the compact form and the sentence."""
    return "".join(piece.text for piece in compact_pieces(form_of(record), caption_of(record))), sentence


class Reranker:
    """A classifier that scores whether a sentence agrees with a form."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        with quiet_checkpoint_io():
            self._model = AutoModelForSequenceClassification.from_pretrained(folder, use_safetensors=True).to(device)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, split_special_tokens=True)

    @torch.inference_mode()
    def rerank(self, record: Mapping[str, Any], sentences: Sequence[str]) -> list[str]:
        """Sort sentences by their probability of agreeing with the record's form. Ties keep their order."""
        if not sentences:
            return []
        pairs = [reranker_input(record, sentence) for sentence in sentences]
        limit = min(_MAX_LENGTH, self._tokenizer.model_max_length)
        batch = self._tokenizer(pairs, padding=True, truncation=True, max_length=limit, return_tensors="pt")
        logits = self._model(**batch.to(self._model.device)).logits
        scores = logits.float().log_softmax(-1)[:, self._model.config.label2id[AGREE]]
        return [sentences[index] for index in scores.argsort(descending=True, stable=True)]
