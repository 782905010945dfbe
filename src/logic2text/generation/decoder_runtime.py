"""Decoders' forward passes, arranged for beam search, with the model's own layers and precision."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

from logic2text.generation.fast import Decoding


class _FromPrompts(Decoding):
    _PER_INPUT = ("_positions",)

    def __init__(self, model: Any, batch: Mapping[str, Tensor], beams: int, max_steps: int) -> None:
        self._model = model
        # The prompt's last token belongs to no node and sees everything, so it can be the first step's input.
        prompts = {name: tensor[:, :-1, :-1] if tensor.ndim == 3 else tensor[:, :-1] for name, tensor in batch.items()}
        cache = model(**prompts, use_cache=True, logits_to_keep=1).cache
        prefix = torch.stack([torch.stack([layer.keys, layer.values], dim=1) for layer in cache.layers], dim=1)
        is_real = prompts["attention_mask"].bool()
        super().__init__(prefix, is_real, batch["input_ids"][:, -1], beams, max_steps)
        self._positions = is_real.sum(dim=1, keepdim=True)


class GPT2Decoding(_FromPrompts):
    def log_probabilities(self, tokens: Tensor) -> Tensor:
        transformer = self._model.transformer
        hidden = (transformer.wte(tokens) + transformer.wpe(self._positions + self._step)).flatten(0, 1)
        bias = self._begin_step()
        for layer, block in enumerate(transformer.h):
            attention = block.attn
            projected = attention.c_attn(block.ln_1(hidden)).view(*tokens.shape, 3, attention.num_heads, -1)
            projected = projected.permute(2, 0, 3, 1, 4)
            projected[0] *= attention.scaling
            hidden += attention.c_proj(self._attend_to_oneself(layer, projected[0], projected[1:], bias))
            hidden += block.mlp(block.ln_2(hidden))
        return self._model.lm_head(transformer.ln_f(hidden)).view(*tokens.shape, -1).float().log_softmax(dim=-1)


class LlamaDecoding(_FromPrompts):
    def log_probabilities(self, tokens: Tensor) -> Tensor:
        decoder = self._model.model
        hidden = decoder.embed_tokens(tokens).flatten(0, 1)
        rotation = decoder.rotary_emb(hidden, self._positions + self._step)
        bias = self._begin_step()
        for layer, block in enumerate(decoder.layers):
            attention, normed = block.self_attn, block.input_layernorm(hidden)
            query, key, value = (
                projection(normed).view(*tokens.shape, -1, attention.head_dim).transpose(1, 2)
                for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            query, key = apply_rotary_pos_emb(query * attention.scaling, key, *rotation)
            hidden += attention.o_proj(self._attend_to_oneself(layer, query, torch.stack([key, value]), bias))
            hidden += block.mlp(block.post_attention_layernorm(hidden))
        return self._model.lm_head(decoder.norm(hidden)).view(*tokens.shape, -1).float().log_softmax(dim=-1)
