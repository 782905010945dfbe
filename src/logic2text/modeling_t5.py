"""T5 with the structure mask on its encoder's self-attention."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import Cache, T5ForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutputWithPastAndCrossAttentions, Seq2SeqLMOutput
from transformers.models.t5.modeling_t5 import T5Stack

from .configuration import StructureMaskedT5Config
from .saving import SavesWithCard
from .structure_mask import additive_mask, resolve_structure_mask

_FULL_EVERY = 8


class StructureMaskedT5Encoder(T5Stack):
    """The mask is applied here, not in the model's `forward`, because `generate` calls the encoder directly."""

    config: StructureMaskedT5Config

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> BaseModelOutputWithPastAndCrossAttentions:
        allowed = resolve_structure_mask(self.config, structure_mask, structure)
        if allowed is not None:
            tokens = kwargs["inputs_embeds"] if input_ids is None else input_ids
            if allowed.shape[-1] != tokens.shape[1]:
                raise ValueError(
                    f"`structure_mask` covers {allowed.shape[-1]} tokens, but the input has {tokens.shape[1]}."
                )
            if attention_mask is not None:
                allowed = allowed & attention_mask.bool()[:, None, :]
            attention_mask = additive_mask(allowed, self.dtype)
        return super().forward(input_ids=input_ids, attention_mask=attention_mask, **kwargs)


class StructureMaskedT5ForConditionalGeneration(SavesWithCard, T5ForConditionalGeneration):
    """`T5ForConditionalGeneration` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedT5Config
    auto_classes = ("AutoModel", "AutoModelForSeq2SeqLM")
    # T5's loss is a mean that ignores `num_items_in_batch`, so the Trainer must scale it when accumulating.
    accepts_loss_kwargs = False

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

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        decoder_input_ids: torch.Tensor | None = None,
        decoder_attention_mask: torch.Tensor | None = None,
        encoder_outputs: tuple[tuple[torch.Tensor]] | None = None,
        cache: Cache | None = None,
        inputs_embeds: torch.Tensor | None = None,
        decoder_inputs_embeds: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        use_cache: bool | None = None,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        """As the stock model's, with `structure_mask` or `structure`: see `resolve_structure_mask`."""
        if encoder_outputs is None:
            kwargs.update(structure_mask=structure_mask, structure=structure)
        is_plain_step = (
            self.training and encoder_outputs is None and decoder_input_ids is decoder_attention_mask is None
        )
        vocabulary = self._training_vocabulary if is_plain_step else None
        # The batch's content picks the full steps, so that a resumed run picks the same ones.
        if vocabulary is not None and labels is not None and input_ids is not None and input_ids.sum() % _FULL_EVERY:
            encoded = self.encoder(input_ids=input_ids, attention_mask=attention_mask, **kwargs)[0]
            candidates = torch.cat([vocabulary.to(labels.device), input_ids.flatten()])
            return Seq2SeqLMOutput(loss=self._loss_among(candidates, encoded, attention_mask, labels))
        if cache is not None:  # else leave room for its older name, which the stock model still takes
            kwargs["cache"] = cache
        return super().forward(
            input_ids=input_ids,
            attention_mask=attention_mask,
            decoder_input_ids=decoder_input_ids,
            decoder_attention_mask=decoder_attention_mask,
            encoder_outputs=encoder_outputs,
            inputs_embeds=inputs_embeds,
            decoder_inputs_embeds=decoder_inputs_embeds,
            labels=labels,
            use_cache=use_cache,
            **kwargs,
        )

    def _loss_among(
        self, candidates: torch.Tensor, encoded: torch.Tensor, attention_mask: torch.Tensor | None, labels: torch.Tensor
    ) -> torch.Tensor:
        hidden = self.decoder(
            input_ids=self._shift_right(labels),
            encoder_hidden_states=encoded,
            encoder_attention_mask=attention_mask,
            use_cache=False,
        )[0]
        if self.config.scale_decoder_outputs:
            hidden = hidden * self.model_dim**-0.5
        targets = labels[labels >= 0]
        tokens, places = torch.cat([targets, candidates]).unique(return_inverse=True)
        logits = torch.nn.functional.linear(hidden[labels >= 0], self.lm_head.weight[tokens])
        return torch.nn.functional.cross_entropy(logits, places[: len(targets)])


StructureMaskedT5ForConditionalGeneration.register_for_auto_class("AutoModelForSeq2SeqLM")
