"""What every encoder-decoder shares: the structure mask on its encoder's self-attention."""

from typing import Any

import torch
from transformers import Cache
from transformers.modeling_outputs import Seq2SeqLMOutput

from .masked_model import MaskedModel
from .structure_mask import additive_mask, opened_to, resolve_structure_mask


class MaskedEncoder:
    """Goes before a stock encoder. The mask is applied here because `generate` calls the encoder directly."""

    def forward(
        self: Any,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        target_ids: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> Any:
        allowed = resolve_structure_mask(self.config, structure_mask, structure)
        if allowed is not None:
            length = (kwargs["inputs_embeds"] if input_ids is None else input_ids).shape[1]
            if input_ids is None and length > allowed.shape[-1]:
                allowed = opened_to(allowed, length, in_front=True)  # PEFT's virtual tokens
            if allowed.shape[-1] != length:
                raise ValueError(f"`structure_mask` covers {allowed.shape[-1]} tokens, but the input has {length}.")
            if attention_mask is not None:
                allowed = allowed & attention_mask.bool()[:, None, :]
            attention_mask = additive_mask(allowed, self.dtype)
        return super().forward(input_ids=input_ids, attention_mask=attention_mask, **kwargs)  # type: ignore[misc]


class MaskedEncoderDecoder(MaskedModel):
    """Goes before a stock model in the bases of a class whose encoder is a `MaskedEncoder`."""

    _auto_class = "AutoModelForSeq2SeqLM"
    auto_classes = ("AutoModel", _auto_class)
    # The stock loss is a mean that ignores `num_items_in_batch`, so the Trainer must scale it when accumulating.
    accepts_loss_kwargs = False

    def forward(
        self: Any,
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
        target_ids: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        """As the stock model's, with `structure_mask` or `structure`: see `resolve_structure_mask`.

        `target_ids` is the collator's copy of `labels`, which the Trainer withholds when it computes the loss itself.
        """
        if labels is None and decoder_input_ids is None and decoder_inputs_embeds is None:
            if target_ids is None:
                raise ValueError(
                    "The decoder has no input: pass `labels` or `decoder_input_ids`. For label smoothing without "
                    "masks, collate with `DataCollatorForSeq2Seq(processor.tokenizer, model)`."
                )
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(target_ids)
        if encoder_outputs is None:
            kwargs.update(structure_mask=structure_mask, structure=structure)
        is_plain_step = encoder_outputs is decoder_input_ids is decoder_attention_mask is None
        if is_plain_step and (loss := self._cheaper_loss(input_ids, attention_mask, labels, **kwargs)) is not None:
            return Seq2SeqLMOutput(loss=loss)
        if cache is not None:  # else leave room for its older name, which the stock model still takes
            kwargs["cache"] = cache
        return super().forward(  # type: ignore[misc]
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

    def _cheaper_loss(self, input_ids: Any, attention_mask: Any, labels: Any, **kwargs: Any) -> torch.Tensor | None:
        """A training step's loss, if the family has a way to it without the logits."""
        return None
