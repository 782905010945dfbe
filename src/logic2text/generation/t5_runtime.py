"""T5's forward pass, arranged for beam search. It reads a model's weights and leaves the model as it is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from logic2text.generation.int8 import Int8Linear
from logic2text.structure_mask import additive_mask

Linear = Callable[[Tensor], Tensor]
_STEPS_RESERVED = 48
_ENCODED_AT_ONCE = 16


class _Block:
    """One layer's projections. Those with the same input are joined, and each takes in the norm's gain."""

    def __init__(self, block: Any, linear: Callable[[Tensor], Linear]) -> None:
        def after_norm(layer: Any, *projections: Any) -> Linear:
            return linear(torch.cat([projection.weight for projection in projections]) * layer.layer_norm.weight)

        own, *cross, feed_forward = block.layer
        attention, dense = own.SelfAttention, feed_forward.DenseReluDense
        self.query_key_value = after_norm(own, attention.q, attention.k, attention.v)
        self.output = linear(attention.o.weight)
        for layer in cross:
            self.cross_query = after_norm(layer, layer.EncDecAttention.q)
            self.cross_key_value = linear(torch.cat([layer.EncDecAttention.k.weight, layer.EncDecAttention.v.weight]))
            self.cross_output = linear(layer.EncDecAttention.o.weight)
        self._is_gated = hasattr(dense, "wi_0")
        self._widen = after_norm(feed_forward, *([dense.wi_0, dense.wi_1] if self._is_gated else [dense.wi]))
        self._activation, self._narrow = dense.act, linear(dense.wo.weight)

    def feed_forward(self, normed: Tensor) -> Tensor:
        wide = self._widen(normed)
        if self._is_gated:
            gate, value = wide.chunk(2, dim=-1)
            return self._narrow(self._activation(gate) * value)
        return self._narrow(self._activation(wide))


class T5Runtime:
    """With a `vocabulary`, a sentence may use only those tokens and its input's: a far smaller output layer."""

    @torch.inference_mode()
    def __init__(self, model: Any, vocabulary: Sequence[int] | None, int8: bool) -> None:
        def linear(weight: Tensor) -> Linear:
            return Int8Linear(weight) if int8 else partial(functional.linear, weight=weight.to(self.dtype))

        self.model, self.config = model, model.config
        self.dtype = torch.float32 if int8 else model.dtype
        self.encoder = [_Block(block, linear) for block in model.encoder.block]
        self.decoder = [_Block(block, linear) for block in model.decoder.block]
        size = self.config.vocab_size
        self.common = torch.tensor(
            sorted({*vocabulary, self.config.eos_token_id}) if vocabulary else range(size), device=model.device
        )
        self.is_common = torch.zeros(size, dtype=torch.bool, device=model.device).index_fill_(0, self.common, True)
        scale = self.config.d_model**-0.5 if self.config.scale_decoder_outputs else 1.0
        self._output_gain = model.decoder.final_layer_norm.weight * scale
        self.common_logits = linear(self.output_rows(self.common))

    def output_rows(self, tokens: Tensor) -> Tensor:
        return (self.model.lm_head.weight[tokens] * self._output_gain).to(self.dtype)

    def norm(self, hidden: Tensor) -> Tensor:
        return functional.rms_norm(hidden, hidden.shape[-1:], eps=self.config.layer_norm_epsilon)

    def heads(self, projected: Tensor, batch: int) -> Tensor:
        """`[B * L, n * H * D]` to `[n, B, H, L, D]`."""
        heads, size = self.config.num_heads, self.config.d_kv
        return projected.view(batch, -1, projected.shape[-1] // (heads * size), heads, size).permute(2, 0, 3, 1, 4)

    def encode(self, input_ids: Tensor, allowed: Tensor) -> Tensor:
        batch, length = input_ids.shape
        positions = (
            self.model.encoder.block[0].layer[0].SelfAttention.compute_bias(length, length, device=input_ids.device)
        )
        bias = positions.to(self.dtype) + additive_mask(allowed, self.dtype) / 2  # halved, so that the sum stays finite
        hidden = self.model.shared(input_ids).flatten(0, 1).to(self.dtype)
        for block in self.encoder:
            projected = self.heads(block.query_key_value(self.norm(hidden)), batch)
            hidden += block.output(_attend(projected[0], projected[1:].transpose(0, 1), bias))
            hidden += block.feed_forward(self.norm(hidden))
        return self.norm(hidden) * self.model.encoder.final_layer_norm.weight.to(self.dtype)


def _attend(query: Tensor, keys_and_values: Tensor, bias: Tensor) -> Tensor:
    key, value = keys_and_values.unbind(1)
    mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=bias, scale=1.0)
    return mixed.transpose(1, 2).flatten(2).flatten(0, 1)


class Decoding:
    """The decoder's state for a batch.

    An input's beams are its attention's queries, so they share one copy of its keys. Their own keys are never
    reordered either: all beams' steps lie side by side, and a mask shows each beam its ancestors.
    """

    def __init__(self, runtime: T5Runtime, batch: Mapping[str, Tensor], beams: int, max_steps: int) -> None:
        self._runtime, self._beams, self._step = runtime, beams, 0
        input_ids, real = batch["input_ids"], batch["attention_mask"].bool()
        (size, length), config = input_ids.shape, runtime.config
        like: dict[str, Any] = {"dtype": runtime.dtype, "device": input_ids.device}
        allowed = batch.get("structure_mask", real[:, None, :].expand(-1, length, -1))

        layers, heads = len(runtime.decoder), config.num_heads
        self._source = torch.zeros(size, layers, 2, heads, length, config.d_kv, **like)
        for start in range(0, size, _ENCODED_AT_ONCE):  # small enough to stay in the cache, and to need little padding
            rows = slice(start, start + _ENCODED_AT_ONCE)
            width = int(real[rows].sum(dim=1).max())
            encoded = runtime.encode(input_ids[rows, :width], allowed[rows, :width, :width])
            for layer, block in enumerate(runtime.decoder):
                projected = runtime.heads(block.cross_key_value(encoded), len(input_ids[rows]))
                self._source[rows, layer, :, :, :width] = projected.transpose(0, 1)
        self._source_bias = torch.zeros(size, 1, 1, length, **like).masked_fill_(~real[:, None, None], -torch.inf)

        self._own = torch.empty(size, layers, 2, heads, _STEPS_RESERVED * beams, config.d_kv, **like)
        self._ancestors = torch.zeros(size, beams, 0, **like)
        self._oneself = torch.full((beams, beams), -torch.inf, **like).fill_diagonal_(0)
        attention = runtime.model.decoder.block[0].layer[0].SelfAttention
        self._positions = attention.compute_bias(max_steps, max_steps, device=input_ids.device)[0, :, -1].to(
            runtime.dtype
        )

        repeated = (input_ids[:, :, None] == input_ids[:, None, :]).tril(-1).any(dim=-1)
        is_rare = real & ~repeated & ~runtime.is_common[input_ids]
        order = is_rare.long().argsort(dim=1, descending=True, stable=True)[:, : max(1, int(is_rare.sum(dim=1).max()))]
        self._rare = input_ids.gather(1, order)
        self._rare_rows = runtime.output_rows(self._rare)
        self._rare_bias = torch.zeros(order.shape, **like).masked_fill_(~is_rare.gather(1, order), -torch.inf)[:, None]

    def log_probabilities(self, tokens: Tensor) -> Tensor:
        """From each beam's last token, `[B, K]`, to `[B, K, choices]`. `tokens_of` tells what a choice is."""
        runtime, beams, size = self._runtime, self._beams, len(tokens)
        self._step += 1
        slots = self._step * beams
        if slots > self._own.shape[-2]:
            self._own = torch.cat([self._own, torch.empty_like(self._own)], dim=-2)
        self._ancestors = torch.cat([self._ancestors, self._oneself.expand(size, -1, -1)], dim=-1)
        bias = self._ancestors[:, None] + self._positions[:, None, -self._step :].repeat_interleave(beams, dim=-1)

        hidden = runtime.model.shared(tokens.flatten()).to(runtime.dtype)
        for layer, block in enumerate(runtime.decoder):
            projected = runtime.heads(block.query_key_value(runtime.norm(hidden)), size)
            self._own[:, layer, :, :, slots - beams : slots] = projected[1:].transpose(0, 1)
            hidden += block.output(_attend(projected[0], self._own[:, layer, :, :, :slots], bias))
            (query,) = runtime.heads(block.cross_query(runtime.norm(hidden)), size)
            hidden += block.cross_output(_attend(query, self._source[:, layer], self._source_bias))
            hidden += block.feed_forward(runtime.norm(hidden))
        hidden = runtime.norm(hidden)
        rare = torch.baddbmm(self._rare_bias, hidden.view(size, beams, -1), self._rare_rows.transpose(1, 2))
        return (
            torch.cat([runtime.common_logits(hidden).view(size, beams, -1), rare], dim=-1).float().log_softmax(dim=-1)
        )

    def tokens_of(self, choices: Tensor) -> Tensor:
        common = self._runtime.common
        rare = self._rare.gather(1, (choices - len(common)).clamp(min=0))
        return torch.where(choices < len(common), common[choices.clamp(max=len(common) - 1)], rare)

    def follow(self, parents: Tensor) -> None:
        """Each beam now continues the beam `parents[input, beam]`."""
        self._ancestors = self._ancestors.take_along_dim(parents[:, :, None], dim=1)

    def keep(self, unfinished: Tensor) -> Tensor:
        """Drops finished inputs, and returns the former row of each that is left. The last rows move into the gaps."""
        size = int(unfinished.sum())
        gaps, movers = (~unfinished[:size]).nonzero()[:, 0], size + unfinished[size:].nonzero()[:, 0]
        slots = self._step * self._beams
        self._own[gaps, ..., :slots, :] = self._own[movers, ..., :slots, :]
        self._own = self._own[:size]
        for name in ("_source", "_source_bias", "_ancestors", "_rare", "_rare_rows", "_rare_bias"):
            state = getattr(self, name)
            state[gaps] = state[movers]
            setattr(self, name, state[:size])
        return torch.arange(size, device=unfinished.device).index_copy_(0, gaps, movers)
