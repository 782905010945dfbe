"""What every decoder shares: the structure mask on its prompt, together with the causal mask."""

from typing import Any

import torch
from transformers import Cache

from .masked_model import MaskedModel
from .structure_mask import IGNORED_LABEL, additive_mask, opened_to, resolve_structure_mask


class MaskedDecoder(MaskedModel):
    """Goes before a stock causal model in a class's bases."""

    _auto_class = "AutoModelForCausalLM"
    auto_classes = ("AutoModel", _auto_class)

    def __init__(self, config: Any) -> None:
        super().__init__(config)  # type: ignore[call-arg]
        self.loss_type = "ForCausalLM"  # transformers guesses this from the class's name

    def _get_name(self) -> str:
        # With label smoothing, the Trainer shifts the labels only for a model with a stock causal class's name.
        return next(kind.__name__ for kind in type(self).__mro__ if kind.__module__.startswith("transformers."))

    def extra_repr(self) -> str:
        return "with the structure mask"

    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: Any = None,
        position_ids: torch.Tensor | None = None,
        cache: Cache | None = None,
        inputs_embeds: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        use_cache: bool | None = None,
        logits_to_keep: int | torch.Tensor = 0,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> Any:
        """As the stock model's, with `structure_mask` or `structure`: see `resolve_structure_mask`."""
        kwargs.pop("target_ids", None)
        cache = kwargs.pop("past_key_values", None) if cache is None else cache
        tokens = inputs_embeds if input_ids is None else input_ids
        if tokens is None:
            raise ValueError("Pass either `input_ids` or `inputs_embeds`.")
        cached, new = 0 if cache is None else int(cache.get_seq_length()), tokens.shape[1]
        if position_ids is None and isinstance(attention_mask, torch.Tensor) and attention_mask.ndim == 2:
            position_ids = (attention_mask.long().cumsum(-1) - 1).clamp(min=0)[:, cached:]
        allowed = resolve_structure_mask(self.config, structure_mask, structure)
        if allowed is not None and (new == allowed.shape[-1] or (input_ids is None and new > allowed.shape[-1])):
            allowed = opened_to(allowed, cached + new, in_front=True)  # PEFT's virtual tokens, cached or embedded
        if allowed is not None and cached < allowed.shape[-1]:
            if cached + new > (window := getattr(self.config, "sliding_window", None) or cached + new):
                raise ValueError(f"The input has {cached + new} tokens, and must fit the sliding window of {window}.")
            attention_mask = self._joined(allowed, attention_mask, cached, new)
        return super().forward(  # type: ignore[misc]
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            cache=cache,
            inputs_embeds=inputs_embeds,
            labels=labels,
            use_cache=use_cache,
            logits_to_keep=logits_to_keep,
            **kwargs,
        )

    def _joined(self: Any, allowed: torch.Tensor, given: Any, cached: int, new: int) -> Any:
        """A 4D mask replaces the model's own, so it must hide the future and the padding too."""
        if isinstance(given, dict):  # with a static cache, `generate` expands the mask, once for each kind of layer
            return {kind: self._joined(allowed, mask, cached, new) for kind, mask in given.items()}
        allowed = opened_to(allowed, cached + new if given is None else given.shape[-1]).tril()[
            :, cached : cached + new
        ]
        if given is not None and given.ndim == 2:
            allowed = allowed & given.bool()[:, None, :]
        elif given is not None:
            allowed = allowed & (given == 0 if given.is_floating_point() else given.bool())[:, 0]
        return additive_mask(allowed, self.dtype, first_query=cached)

    def prepare_inputs_for_generation(
        self, input_ids: torch.Tensor, inputs_embeds: torch.Tensor | None = None, **kwargs: Any
    ) -> dict[str, Any]:
        inputs = super().prepare_inputs_for_generation(input_ids, inputs_embeds=inputs_embeds, **kwargs)  # type: ignore[misc]
        if inputs.get("cache") is None and inputs.get("input_ids") is not None:
            # Without a cache the sentence so far is read again, and `forward` must not take it for virtual tokens.
            allowed = resolve_structure_mask(self.config, inputs.get("structure_mask"), inputs.get("structure"))
            inputs["structure_mask"] = None if allowed is None else opened_to(allowed, input_ids.shape[1])
        return inputs

    def generate(self, *args: Any, labels: torch.Tensor | None = None, **kwargs: Any) -> Any:
        """As the stock model's. Given a training batch, it continues each prompt and returns the new tokens alone.

        `Seq2SeqTrainer` passes such batches, whose `input_ids` end with the very sentence that is to be predicted.
        """
        kwargs.pop("target_ids", None)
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
