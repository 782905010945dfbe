"""The structure mask on the prompt, together with the causal mask, for any decoder."""

from typing import Any

import torch
from transformers import Cache
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from .masked_model import MaskedModel, plain_tensor
from .structure_mask import IGNORED_LABEL, additive_mask, extend_mask, require_within_window, resolve_structure_mask


class MaskedDecoder(MaskedModel):
    """Mixin that adds `structure_mask` to a causal LM."""

    _auto_class = "AutoModelForCausalLM"
    auto_classes = ("AutoModel", _auto_class)

    def __init__(self, config: Any) -> None:
        super().__init__(config)  # type: ignore[call-arg]
        self._prepare_for_mask(self)
        self.loss_type = "ForCausalLM"  # transformers guesses this from the class's name
        # With label smoothing, the Trainer shifts the labels only for the classes that are listed here.
        MODEL_FOR_CAUSAL_LM_MAPPING_NAMES[config.model_type] = type(self).__name__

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
        """Run the stock model's `forward`, with the structure mask on the prompt.

        Args:
            structure_mask: `[batch, length, length]`, true where a token may attend to another. Later tokens see all
                before them.
            structure: `[batch, length, 1 + parents]`, from which that mask is built if it is not given.

        Returns:
            The stock model's output.
        """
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
            allowed = extend_mask(allowed, cached + new, in_front=True)  # PEFT's virtual tokens, cached or embedded
        if allowed is not None and cached < allowed.shape[-1]:
            require_within_window(self.config, cached + new)
            attention_mask = self._combine_masks(allowed, attention_mask, cache, new)
        return super().forward(  # type: ignore[misc]
            input_ids=plain_tensor(input_ids),
            attention_mask=attention_mask,
            position_ids=position_ids,
            cache=cache,
            inputs_embeds=inputs_embeds,
            labels=labels,
            use_cache=use_cache,
            logits_to_keep=logits_to_keep,
            **kwargs,
        )

    def _combine_masks(
        self: Any, allowed: torch.Tensor, given: Any, cache: Cache | None, new: int, layer: int = 0
    ) -> Any:
        """Combine the structure, causal and padding masks, since a 4D mask replaces the model's own."""
        if isinstance(given, dict):  # with a static cache, `generate` expands the mask, once for each kind of layer
            layer_types = self.config.layer_types
            return {
                kind: self._combine_masks(allowed, given[kind], cache, new, layer_types.index(kind)) for kind in given
            }
        cached = 0 if cache is None else int(cache.get_seq_length())
        keys = new if cache is None else int(cache.get_mask_sizes(new, layer)[0])  # a static cache has empty slots too
        allowed = extend_mask(allowed, keys).tril()[:, cached : cached + new]
        if given is not None and given.ndim == 2:
            allowed = allowed & torch.nn.functional.pad(given.bool(), (0, keys - given.shape[1]))[:, None, :]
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
            inputs["structure_mask"] = None if allowed is None else extend_mask(allowed, input_ids.shape[1])
        return inputs

    def generate(self, *args: Any, labels: torch.Tensor | None = None, **kwargs: Any) -> Any:
        """Generate as the stock model does. Given a training batch, continue each prompt and return the new tokens.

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
