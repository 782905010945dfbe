"""T5's forward pass, arranged for beam search. It reads a model's weights and leaves the model as it is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from logic2text.generation.fast import Decoding, attend
from logic2text.generation.int8 import Int8Linear, is_supported
from logic2text.structure_mask import additive_mask

Linear = Callable[[Tensor], Tensor]
_ENCODED_AT_ONCE = 16


class _Block:
    """One layer's projections. Those with the same input are joined, and each takes in the norm's gain."""

    def __init__(self, block: Any, linear: Callable[..., Linear]) -> None:
        def after_norm(layer: Any, *projections: Any) -> Linear:
            return linear(torch.cat([projection.weight for projection in projections]), layer.layer_norm.weight)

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
        def linear(weight: Tensor, gain: Tensor | float = 1.0, int8: bool = int8) -> Linear:
            if int8:
                return Int8Linear(weight, gain)
            return partial(functional.linear, weight=(weight * gain).to(self.dtype))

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
        # Rounding costs more here than in all other layers together, so a small output layer is spared it.
        self.common_logits = linear(model.lm_head.weight[self.common], self._output_gain, int8 and not vocabulary)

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
            hidden += block.output(attend(projected[0], projected[1:].transpose(0, 1), bias))
            hidden += block.feed_forward(self.norm(hidden))
        return self.norm(hidden) * self.model.encoder.final_layer_norm.weight.to(self.dtype)


class T5Decoding(Decoding):
    _PER_INPUT = ("_source", "_source_bias", "_rare", "_rare_rows", "_rare_bias")

    def __init__(self, runtime: T5Runtime, batch: Mapping[str, Tensor], beams: int, max_steps: int) -> None:
        self._runtime = runtime
        input_ids, real = batch["input_ids"], batch["attention_mask"].bool()
        (size, length), config = input_ids.shape, runtime.config
        like: dict[str, Any] = {"dtype": runtime.dtype, "device": input_ids.device}
        allowed = batch.get("structure_mask", real[:, None, :].expand(-1, length, -1))

        layers, heads = len(runtime.decoder), config.num_heads
        nothing_yet = torch.zeros(size, layers, 2, heads, 0, config.d_kv, **like)
        starts = torch.full_like(input_ids[:, 0], config.decoder_start_token_id)
        super().__init__(nothing_yet, real[:, :0], starts, beams, max_steps)
        self._source = torch.zeros(size, layers, 2, heads, length, config.d_kv, **like)
        for start in range(0, size, _ENCODED_AT_ONCE):  # small enough to stay in the cache, and to need little padding
            rows = slice(start, start + _ENCODED_AT_ONCE)
            width = int(real[rows].sum(dim=1).max())
            encoded = runtime.encode(input_ids[rows, :width], allowed[rows, :width, :width])
            for layer, block in enumerate(runtime.decoder):
                projected = runtime.heads(block.cross_key_value(encoded), len(input_ids[rows]))
                self._source[rows, layer, :, :, :width] = projected.transpose(0, 1)
        self._source_bias = torch.zeros(size, 1, 1, length, **like).masked_fill_(~real[:, None, None], -torch.inf)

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
        runtime, beams, size = self._runtime, self.beams, len(tokens)
        bias = self._begin_step() + self._positions[:, None, -self._step :].repeat_interleave(beams, dim=-1)

        hidden = runtime.model.shared(tokens.flatten()).to(runtime.dtype)
        for layer, block in enumerate(runtime.decoder):
            projected = runtime.heads(block.query_key_value(runtime.norm(hidden)), size)
            hidden += block.output(self._attend_to_oneself(layer, projected[0], projected[1:], bias))
            (query,) = runtime.heads(block.cross_query(runtime.norm(hidden)), size)
            hidden += block.cross_output(attend(query, self._source[:, layer], self._source_bias))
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


def t5_decoding(model: Any, vocabulary: Sequence[int] | None) -> Callable[..., Decoding]:
    return partial(T5Decoding, T5Runtime(model, vocabulary, is_supported(model.device)))
