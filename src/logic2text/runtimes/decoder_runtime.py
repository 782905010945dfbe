"""Decoders' forward passes, arranged for beam search, with the model's own layers and precision."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

from logic2text.runtimes.fast import Decoding

_STEPS_RESERVED = 48


class _CausalDecoding(Decoding):
    """Beam search state for a decoder, whose beams share one copy of their prompt's keys and values.

    The beams' own keys are never reordered: all steps lie side by side, and a mask shows each beam its ancestors.
    """

    def __init__(self, model: Any, batch: Mapping[str, Tensor], beams: int, max_steps: int) -> None:
        # The prompt's last token belongs to no node and sees everything, so it can be the first step's input.
        super().__init__(batch["input_ids"][:, -1], beams, max_steps)
        prompts = {name: tensor[:, :-1, :-1] if tensor.ndim == 3 else tensor[:, :-1] for name, tensor in batch.items()}
        cache = model(**prompts, use_cache=True, logits_to_keep=1).cache
        prefix = torch.stack([torch.stack([layer.keys, layer.values], dim=1) for layer in cache.layers], dim=1)
        is_real = prompts["attention_mask"].bool()
        self._model, self._positions = model, is_real.sum(dim=1, keepdim=True)
        self._step, self._slots = 0, prefix.shape[-2]
        self._own = prefix.new_empty(*prefix.shape[:-2], self._slots + _STEPS_RESERVED * beams, prefix.shape[-1])
        self._own[..., : self._slots, :] = prefix
        self._ancestors = prefix.new_zeros(len(prefix), beams, self._slots).masked_fill_(~is_real[:, None], -torch.inf)
        self._own_step_mask = prefix.new_full((beams, beams), -torch.inf).fill_diagonal_(0)

    def reorder_beams(self, parents: Tensor) -> None:
        self._ancestors = self._ancestors.take_along_dim(parents[:, :, None], dim=1)

    def drop_finished(self, unfinished: Tensor) -> Tensor:
        """Drop finished inputs by moving the last rows into their places."""
        size = int(unfinished.sum())
        gaps, movers = (~unfinished[:size]).nonzero()[:, 0], size + unfinished[size:].nonzero()[:, 0]
        self._own[gaps, ..., : self._slots, :] = self._own[movers, ..., : self._slots, :]
        self._own = self._own[:size]
        for name in ("_ancestors", "_positions"):
            state = getattr(self, name)
            state[gaps] = state[movers]
            setattr(self, name, state[:size])
        return torch.arange(size, device=unfinished.device).index_copy_(0, gaps, movers)

    def _begin_step(self) -> Tensor:
        """Reserve the step's cache slots, and return its self-attention mask."""
        self._step += 1
        self._slots += self.beams
        if self._slots > self._own.shape[-2]:
            self._own = torch.cat([self._own, torch.empty_like(self._own)], dim=-2)
        self._ancestors = torch.cat([self._ancestors, self._own_step_mask.expand(len(self._ancestors), -1, -1)], dim=-1)
        return self._ancestors[:, None]

    def _self_attention(self, layer: int, query: Tensor, key_and_value: Tensor, bias: Tensor) -> Tensor:
        """Cache the step's `key_and_value`, `[2, B, H, K, D]`, and attend with its `query`, `[B, H, K, D]`."""
        self._own[:, layer, :, :, self._slots - self.beams : self._slots] = key_and_value.transpose(0, 1)
        key, value = self._own[:, layer, :, :, : self._slots].unbind(1)
        mixed = functional.scaled_dot_product_attention(
            query, key, value, attn_mask=bias, scale=1.0, enable_gqa=key.shape[1] < query.shape[1]
        )
        return mixed.transpose(1, 2).flatten(2).flatten(0, 1)


class GPT2Decoding(_CausalDecoding):
    def log_probabilities(self, tokens: Tensor) -> Tensor:
        transformer = self._model.transformer
        hidden = (transformer.wte(tokens) + transformer.wpe(self._positions + self._step)).flatten(0, 1)
        bias = self._begin_step()
        for layer, block in enumerate(transformer.h):
            attention = block.attn
            projected = attention.c_attn(block.ln_1(hidden)).view(*tokens.shape, 3, attention.num_heads, -1)
            projected = projected.permute(2, 0, 3, 1, 4)
            projected[0] *= attention.scaling
            hidden += attention.c_proj(self._self_attention(layer, projected[0], projected[1:], bias))
            hidden += block.mlp(block.ln_2(hidden))
        return self._model.lm_head(transformer.ln_f(hidden)).view(*tokens.shape, -1).float().log_softmax(dim=-1)


class LlamaDecoding(_CausalDecoding):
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
            hidden += attention.o_proj(self._self_attention(layer, query, torch.stack([key, value]), bias))
            hidden += block.mlp(block.post_attention_layernorm(hidden))
        return self._model.lm_head(decoder.norm(hidden)).view(*tokens.shape, -1).float().log_softmax(dim=-1)
