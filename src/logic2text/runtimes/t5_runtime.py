"""T5's forward pass, arranged for beam search. It reads a model's weights and leaves the model as it is."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.activations import NewGELUActivation

from logic2text.runtimes.fast import Decoding
from logic2text.runtimes.indexed_attention import IndexedAttention
from logic2text.runtimes.int8 import Int8GatedGeluLayer, Int8Linear, Int8ReluLayer, is_supported
from logic2text.structure_mask import additive_mask

_ENCODED_AT_ONCE = 8
_STEPS_RESERVED = 48
_SPARE_CHOICES = 4
_LOGITS_IN_A_BLOCK = 128


class _FloatLinear:
    """A floating-point linear layer with the methods of `Int8Linear`."""

    def __init__(self, weight: Tensor, gain: Tensor | float = 1.0, *, dtype: torch.dtype, epsilon: float) -> None:
        self._weight, self._epsilon = (weight * gain).to(dtype), epsilon

    def __call__(self, rows: Tensor) -> Tensor:
        return functional.linear(rows, self._weight)

    def after_norm(self, hidden: Tensor) -> Tensor:
        return self(functional.rms_norm(hidden, hidden.shape[-1:], eps=self._epsilon))

    def add_to(self, hidden: Tensor, rows: Tensor) -> None:
        hidden += self(rows)


MakeLinear = Callable[..., Int8Linear | _FloatLinear]


class _Block:
    """One layer's projections. Those with the same input are joined, and each takes in the norm's gain."""

    def __init__(self, block: Any, linear: MakeLinear) -> None:
        own, *cross, feed_forward = block.layer
        attention = own.SelfAttention
        self.query_key_value = linear(_joined(attention.q, attention.k, attention.v), own.layer_norm.weight)
        self.output = linear(attention.o.weight)
        for layer in cross:
            self.cross_query = linear(layer.EncDecAttention.q.weight, layer.layer_norm.weight)
            self.cross_key_value = linear(_joined(layer.EncDecAttention.k, layer.EncDecAttention.v))
            self.cross_output = linear(layer.EncDecAttention.o.weight)
        self.add_feed_forward = _feed_forward(feed_forward.DenseReluDense, feed_forward.layer_norm.weight, linear)


def _joined(*projections: Any) -> Tensor:
    return torch.cat([projection.weight for projection in projections])


def _feed_forward(dense: Any, gain: Tensor, linear: MakeLinear) -> Callable[[Tensor], None]:
    is_gated = hasattr(dense, "wi_0")
    if linear is Int8Linear and isinstance(dense.act, torch.nn.ReLU) and not is_gated:
        return Int8ReluLayer(dense.wi.weight, gain, dense.wo.weight)
    if linear is Int8Linear and isinstance(dense.act, NewGELUActivation) and is_gated:
        return Int8GatedGeluLayer(dense.wi_0.weight, dense.wi_1.weight, gain, dense.wo.weight)
    widen = linear(_joined(dense.wi_0, dense.wi_1) if is_gated else dense.wi.weight, gain)
    narrow = linear(dense.wo.weight)
    # The same function, in one kernel.
    activate = partial(functional.gelu, approximate="tanh") if isinstance(dense.act, NewGELUActivation) else dense.act

    def add_to(hidden: Tensor) -> None:
        wide, *values = widen.after_norm(hidden).chunk(2 if is_gated else 1, dim=-1)
        narrow.add_to(hidden, activate(wide).mul_(values[0]) if is_gated else activate(wide))

    return add_to


def largest(rows: Tensor, count: int) -> Tensor:
    """Return the places of each row's `count` largest values. Sorting only the best blocks is faster than `topk`."""
    size = math.gcd(rows.shape[1], _LOGITS_IN_A_BLOCK)
    peaks = rows.view(len(rows), -1, size).amax(dim=-1)
    blocks = peaks.topk(min(count, peaks.shape[1]), sorted=False).indices
    places = (blocks[:, :, None] * size + torch.arange(size, device=rows.device)).flatten(1)
    return places.gather(1, rows.gather(1, places).topk(min(count, places.shape[1]), sorted=False).indices)


class T5Runtime:
    """A copy of a model's layers, in int8 or in its own precision."""

    @torch.inference_mode()
    def __init__(self, model: Any, int8: bool) -> None:
        self.model, self.config = model, model.config
        self.dtype = torch.float32 if int8 else model.dtype
        in_floats = partial(_FloatLinear, dtype=self.dtype, epsilon=self.config.layer_norm_epsilon)
        linear: MakeLinear = Int8Linear if int8 else in_floats
        self.encoder = [_Block(block, linear) for block in model.encoder.block]
        self.decoder = [_Block(block, linear) for block in model.decoder.block]
        scale = self.config.d_model**-0.5 if self.config.scale_decoder_outputs else 1.0
        self._output_gain = (model.decoder.final_layer_norm.weight * scale).to(self.dtype)
        self._logits = linear(model.lm_head.weight, self._output_gain)

    def top_tokens(self, hidden: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """Return the log-probabilities and the ids of each row's `count` likeliest next tokens.

        Rounding costs more in the output layer than in all others together, so their logits are computed again.
        """
        hidden = self.norm(hidden)
        logits = self._logits(hidden).float()
        tokens = largest(logits, count)
        rows = self.model.lm_head.weight[tokens].to(self.dtype)
        exact = torch.bmm(rows, (hidden * self._output_gain)[:, :, None])[:, :, 0].float()
        return logits.scatter_(1, tokens, exact).log_softmax(dim=-1).gather(1, tokens), tokens

    def norm(self, hidden: Tensor) -> Tensor:
        return functional.rms_norm(hidden, hidden.shape[-1:], eps=self.config.layer_norm_epsilon)

    def heads(self, projected: Tensor, batch: int) -> Tensor:
        """Split projections, `[B * L, n * H * D]`, into heads, `[n, B, H, L, D]`."""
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
            query, key, value = self.heads(block.query_key_value.after_norm(hidden), batch)
            mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=bias, scale=1.0)
            block.output.add_to(hidden, mixed.transpose(1, 2).reshape(batch * length, -1))
            block.add_feed_forward(hidden)
        return self.norm(hidden) * self.model.encoder.final_layer_norm.weight.to(self.dtype)


class T5Decoding(Decoding):
    """Beam search state for T5. Keys and values stay where they were written, and beams hold their row indices."""

    def __init__(self, runtime: T5Runtime, batch: Mapping[str, Tensor], beams: int, max_steps: int) -> None:
        input_ids, real = batch["input_ids"], batch["attention_mask"].bool()
        (size, length), config = input_ids.shape, runtime.config
        super().__init__(torch.full_like(input_ids[:, 0], config.decoder_start_token_id), beams, max_steps)
        self._runtime = runtime
        like: dict[str, Any] = {"dtype": runtime.dtype, "device": input_ids.device}
        allowed = batch.get("structure_mask", real[:, None, :].expand(-1, length, -1))

        layers, heads = len(runtime.decoder), config.num_heads
        source = torch.zeros(layers, 2, size, heads, length, config.d_kv, **like)
        for start in range(0, size, _ENCODED_AT_ONCE):  # small enough to stay in the cache, and to need little padding
            rows = slice(start, start + _ENCODED_AT_ONCE)
            width = int(real[rows].sum(dim=1).max())
            encoded = runtime.encode(input_ids[rows, :width], allowed[rows, :width, :width])
            for layer, block in enumerate(runtime.decoder):
                source[layer, :, rows, :, :width] = runtime.heads(block.cross_key_value(encoded), len(input_ids[rows]))
        self._source = [tuple(layer) for layer in source.flatten(2, 4)]
        self._source_rows = torch.arange(size * heads * length, device=real.device).view(size, 1, heads, length)
        self._source_bias = torch.zeros(size, 1, 1, length, **like).masked_fill_(~real[:, None, None], -torch.inf)
        self._over_source = self._source_attention()

        self._own = torch.empty(layers, 2, _STEPS_RESERVED * size * beams * heads, config.d_kv, **like)
        self._written, self._ancestors = 0, input_ids.new_empty(size, beams, heads, 0)
        attention = runtime.model.decoder.block[0].layer[0].SelfAttention
        self._positions = attention.compute_bias(max_steps, max_steps, device=input_ids.device)[0, :, -1].to(
            runtime.dtype
        )

    def _source_attention(self) -> IndexedAttention:
        rows = self._source_rows.expand(-1, self.beams, -1, -1)
        return IndexedAttention(rows, self._source_bias, len(self._source[0][0]))

    def _begin_step(self) -> tuple[slice, IndexedAttention]:
        """Return the cache slice for the step's keys and values, and its self-attention."""
        size, beams, heads, step = self._ancestors.shape
        new = slice(self._written, self._written + size * beams * heads)
        self._written = new.stop
        if new.stop > self._own.shape[2]:
            self._own = torch.cat([self._own, torch.empty_like(self._own)], dim=2)
        rows = torch.arange(new.start, new.stop, device=self._own.device).view(size, beams, heads, 1)
        self._ancestors = torch.cat([self._ancestors, rows], dim=-1)
        return new, IndexedAttention(self._ancestors, self._positions[:, -step - 1 :], self._own.shape[2])

    def reorder_beams(self, parents: Tensor) -> None:
        self._ancestors = self._ancestors.gather(1, parents[:, :, None, None].expand_as(self._ancestors))

    def drop_finished(self, unfinished: Tensor) -> Tensor:
        rows = unfinished.nonzero()[:, 0]
        for name in ("_ancestors", "_source_rows", "_source_bias"):
            setattr(self, name, getattr(self, name).index_select(0, rows))
        self._over_source = self._source_attention()
        return rows

    def log_probabilities(self, tokens: Tensor) -> Tensor:
        runtime, beams, size = self._runtime, self.beams, len(tokens)
        new, over_ancestors = self._begin_step()

        hidden = runtime.model.shared(tokens.flatten()).to(runtime.dtype)
        for block, own, source in zip(runtime.decoder, self._own, self._source, strict=True):
            projected = block.query_key_value.after_norm(hidden).view(len(hidden), 3, -1).transpose(0, 1)
            own[:, new].view(2, len(hidden), -1).copy_(projected[1:])
            block.output.add_to(hidden, over_ancestors(projected[0], *own))
            block.cross_output.add_to(hidden, self._over_source(block.cross_query.after_norm(hidden), *source))
            block.add_feed_forward(hidden)
        scores, self._choices = runtime.top_tokens(hidden, 2 * beams + _SPARE_CHOICES)
        return scores.view(size, beams, -1)

    def tokens_of(self, parents: Tensor, choices: Tensor) -> Tensor:
        inputs = torch.arange(len(parents), device=parents.device)[:, None]
        return self._choices[inputs * self.beams + parents, choices]


def t5_decoding(model: Any) -> Callable[..., Decoding]:
    return partial(T5Decoding, T5Runtime(model, is_supported(model.device)))
