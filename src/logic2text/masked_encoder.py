"""The structure mask on the encoder's self-attention, for any encoder-decoder."""

import inspect
from functools import partial
from typing import Any

import torch
from transformers import Cache, PreTrainedConfig
from transformers.modeling_outputs import Seq2SeqLMOutput

from .masked_model import MaskedModel, plain_tensor
from .structure_mask import additive_mask, extend_mask, require_within_window, resolve_structure_mask


def _mask_encoder_inputs(
    config: PreTrainedConfig, encoder: Any, args: tuple, kwargs: dict[str, Any]
) -> tuple[tuple, dict[str, Any]]:
    """Replace a stock encoder's padding mask by a 4D mask. As a hook, it also serves `generate`'s direct call."""
    inputs = dict(zip(inspect.signature(encoder.forward).parameters, args, strict=False)) | kwargs
    inputs["input_ids"] = plain_tensor(inputs.get("input_ids"))
    inputs.pop("target_ids", None)
    allowed = resolve_structure_mask(config, inputs.pop("structure_mask", None), inputs.pop("structure", None))
    if allowed is None:
        return (), inputs
    is_embedded = inputs["input_ids"] is None
    length = inputs["inputs_embeds" if is_embedded else "input_ids"].shape[1]
    if is_embedded and length > allowed.shape[-1]:
        allowed = extend_mask(allowed, length, in_front=True)  # PEFT's virtual tokens
    if allowed.shape[-1] != length:
        raise ValueError(f"`structure_mask` covers {allowed.shape[-1]} tokens, but the input has {length}.")
    require_within_window(encoder.config, length)
    if inputs.get("attention_mask") is not None:
        allowed = allowed & inputs["attention_mask"].bool()[:, None, :]
    return (), inputs | {"attention_mask": additive_mask(allowed, encoder.dtype)}


class MaskedEncoderDecoder(MaskedModel):
    """Mixin that adds `structure_mask` to an encoder-decoder LM."""

    _auto_class = "AutoModelForSeq2SeqLM"
    auto_classes = ("AutoModel", _auto_class)
    # The stock loss is a mean that ignores `num_items_in_batch`, so the Trainer must scale it when accumulating.
    accepts_loss_kwargs = False

    def __init__(self: Any, config: PreTrainedConfig) -> None:
        super().__init__(config)  # type: ignore[call-arg]
        self._prepare_for_mask(self.get_encoder())
        self.get_encoder().register_forward_pre_hook(partial(_mask_encoder_inputs, self.config), with_kwargs=True)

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
        """Run the stock model's `forward`, with the structure mask on the encoder.

        Args:
            structure_mask: `[batch, length, length]`, true where a token may attend to another.
            structure: `[batch, length, 1 + parents]`, from which that mask is built if it is not given.
            target_ids: the collator's copy of `labels`, which the Trainer withholds when it computes the loss itself.

        Returns:
            The stock model's output.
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
        if cache is not None:  # else leave room for its older name, which the stock model still takes
            kwargs["cache"] = cache
        return super().forward(  # type: ignore[misc]
            input_ids=plain_tensor(input_ids),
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
