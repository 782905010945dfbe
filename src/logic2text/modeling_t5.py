"""T5 with the structure mask on its encoder's self-attention."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Stack

from .configuration import StructureMaskedT5Config
from .masked_encoder import MaskedEncoder, MaskedEncoderDecoder

_FULL_EVERY = 8


class StructureMaskedT5Encoder(MaskedEncoder, T5Stack):
    config: StructureMaskedT5Config


class StructureMaskedT5ForConditionalGeneration(MaskedEncoderDecoder, T5ForConditionalGeneration):
    """`T5ForConditionalGeneration` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedT5Config

    def __init__(self, config: StructureMaskedT5Config) -> None:
        super().__init__(config)
        self.encoder: T5Stack = StructureMaskedT5Encoder(self.encoder.config)
        self.post_init()
        self._training_vocabulary: torch.Tensor | None = None

    def limit_training_vocabulary(self, token_ids: Sequence[int] | None) -> None:
        """In most training steps, compute the loss over these tokens and the batch's own, and return no logits.

        That spares most of the output layer. One batch in eight still meets the whole vocabulary, so that the model
        also learns to avoid the rest. Evaluation and generation are unaffected, and nothing is saved.
        """
        self._training_vocabulary = None if token_ids is None else torch.tensor(token_ids, dtype=torch.long)

    def _cheaper_loss(self, input_ids: Any, attention_mask: Any, labels: Any, **kwargs: Any) -> torch.Tensor | None:
        vocabulary = self._training_vocabulary if self.training else None
        # The batch's content picks the full steps, so that a resumed run picks the same ones.
        if vocabulary is None or labels is None or input_ids is None or not input_ids.sum() % _FULL_EVERY:
            return None
        encoded = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **kwargs)[0]
        hidden = self.decoder(
            input_ids=self._shift_right(labels),
            encoder_hidden_states=encoded,
            encoder_attention_mask=attention_mask,
            use_cache=False,
        )[0]
        if self.config.scale_decoder_outputs:
            hidden = hidden * self.model_dim**-0.5
        targets = labels[labels >= 0]
        tokens, places = torch.cat([targets, vocabulary.to(labels.device), input_ids.flatten()]).unique(
            return_inverse=True
        )
        logits = torch.nn.functional.linear(hidden[labels >= 0], self.lm_head.weight[tokens])
        return torch.nn.functional.cross_entropy(logits, places[: len(targets)])
