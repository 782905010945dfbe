"""GPT-2 with the structure mask on its prompt, together with the causal mask."""

from typing import Any

import torch
from transformers import Cache, GPT2LMHeadModel
from transformers.modeling_outputs import CausalLMOutputWithCrossAttentions

from .configuration import StructureMaskedGPT2Config
from .saving import SavesWithCard
from .structure_mask import additive_mask, resolve_structure_mask

IGNORED_LABEL = -100


class StructureMaskedGPT2LMHeadModel(SavesWithCard, GPT2LMHeadModel):
    """`GPT2LMHeadModel` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedGPT2Config
    auto_classes = ("AutoModel", "AutoModelForCausalLM")

    def __init__(self, config: StructureMaskedGPT2Config) -> None:
        super().__init__(config)
        self.loss_type = "ForCausalLM"  # transformers guesses this from the class's name

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        cache: Cache | None = None,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        position_ids: torch.Tensor | None = None,
        inputs_embeds: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        use_cache: bool | None = None,
        logits_to_keep: int | torch.Tensor = 0,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> CausalLMOutputWithCrossAttentions:
        """As the stock model's, with `structure_mask` or `structure`: see `resolve_structure_mask`."""
        cache = kwargs.pop("past_key_values", None) if cache is None else cache
        tokens = inputs_embeds if input_ids is None else input_ids
        if tokens is None:
            raise ValueError("Pass either `input_ids` or `inputs_embeds`.")
        cached = 0 if cache is None else int(cache.get_seq_length())
        if position_ids is None and attention_mask is not None and attention_mask.ndim == 2:
            position_ids = (attention_mask.long().cumsum(-1) - 1).clamp(min=0)[:, cached:]
        allowed = resolve_structure_mask(self.config, structure_mask, structure)
        if allowed is not None and cached < allowed.shape[-1]:
            allowed = _with_causality(allowed, attention_mask, cached, tokens.shape[1])
            attention_mask = additive_mask(allowed, self.dtype, first_query=cached)
        return super().forward(
            input_ids=input_ids,
            cache=cache,
            attention_mask=attention_mask,
            token_type_ids=token_type_ids,
            position_ids=position_ids,
            inputs_embeds=inputs_embeds,
            labels=labels,
            use_cache=use_cache,
            logits_to_keep=logits_to_keep,
            **kwargs,
        )

    def generate(self, *args: Any, labels: torch.Tensor | None = None, **kwargs: Any) -> Any:
        """As the stock model's. Given a training batch, it continues each prompt and returns the new tokens alone.

        `Seq2SeqTrainer` passes such batches, whose `input_ids` end with the very sentence that is to be predicted.
        """
        if labels is None:
            return super().generate(*args, **kwargs)
        input_ids = args[0] if args else kwargs.pop("input_ids")
        in_prompt = (labels != IGNORED_LABEL).cumsum(-1) == 0
        if kwargs.get("attention_mask") is not None:
            in_prompt &= kwargs["attention_mask"].bool()
        width = int(in_prompt.sum(-1).max())
        order = in_prompt.long().argsort(dim=-1, stable=True)[:, -width:]  # prompts to the right, in their order
        rows = torch.arange(len(order), device=order.device)[:, None]
        attention_mask = in_prompt[rows, order]
        kwargs["attention_mask"] = attention_mask.long()
        allowed = resolve_structure_mask(self.config, kwargs.get("structure_mask"), kwargs.pop("structure", None))
        if allowed is not None:
            kwargs["structure_mask"] = allowed[rows[:, :, None], order[:, :, None], order[:, None, :]]
        prompts = input_ids[rows, order].masked_fill(~attention_mask, self.config.pad_token_id)
        output = super().generate(prompts, *args[1:], **kwargs)
        if isinstance(output, torch.Tensor):
            return output[:, width:]
        output.sequences = output.sequences[:, width:]
        return output


def _with_causality(allowed: torch.Tensor, attention_mask: torch.Tensor | None, cached: int, new: int) -> torch.Tensor:
    """`[B, new, keys]`. A 4D mask replaces the model's own, so it must hide the future and the padding too."""
    keys = cached + new if attention_mask is None else attention_mask.shape[-1]
    beyond = keys - allowed.shape[-1]
    allowed = torch.nn.functional.pad(allowed, (0, beyond, 0, beyond), value=True).tril()[:, cached : cached + new]
    if attention_mask is None:
        return allowed
    if attention_mask.ndim == 2:
        return allowed & attention_mask.bool()[:, None, :]
    # With a static cache, `generate` has already expanded the mask.
    return allowed & (attention_mask == 0 if attention_mask.is_floating_point() else attention_mask.bool())[:, 0]


StructureMaskedGPT2LMHeadModel.register_for_auto_class("AutoModelForCausalLM")
