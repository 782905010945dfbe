"""Beam search with the scores and stopping rule of stock `generate`, which drops each input as it finishes."""

from abc import ABC, abstractmethod
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional

_STEPS_RESERVED = 48
_IMPOSSIBLE = -1e9


def attend(query: Tensor, keys_and_values: Tensor, bias: Tensor) -> Tensor:
    """`[B, H, Q, D]` over `[B, 2, H, L, D]`, unscaled, to `[B * Q, H * D]`."""
    key, value = keys_and_values.unbind(1)
    mixed = functional.scaled_dot_product_attention(
        query, key, value, attn_mask=bias, scale=1.0, enable_gqa=key.shape[1] < query.shape[1]
    )
    return mixed.transpose(1, 2).flatten(2).flatten(0, 1)


class Decoding(ABC):
    """An input's beams are its attention's queries, so they share one copy of the input's keys.

    Their own keys are never reordered either: all beams' steps lie side by side, and a mask shows each beam its
    ancestors.

    Args:
        prefix: keys and values that every beam sees, `[B, layers, 2, H, L, D]`, and `is_real`, which are not padding.
        starts: the token that each input's first step reads.
    """

    _PER_INPUT: ClassVar[tuple[str, ...]]
    """A subclass's tensors that have a row for each input."""

    def __init__(self, prefix: Tensor, is_real: Tensor, starts: Tensor, beams: int, max_steps: int) -> None:
        self.starts, self.beams, self.max_steps = starts, beams, max_steps
        self._step, self._slots = 0, prefix.shape[-2]
        self._own = prefix.new_empty(*prefix.shape[:-2], self._slots + _STEPS_RESERVED * beams, prefix.shape[-1])
        self._own[..., : self._slots, :] = prefix
        self._ancestors = prefix.new_zeros(len(starts), beams, self._slots).masked_fill_(~is_real[:, None], -torch.inf)
        self._oneself = prefix.new_full((beams, beams), -torch.inf).fill_diagonal_(0)

    @abstractmethod
    def log_probabilities(self, tokens: Tensor) -> Tensor:
        """From each beam's last token, `[B, K]`, to `[B, K, choices]`."""

    def tokens_of(self, choices: Tensor) -> Tensor:
        return choices

    def follow(self, parents: Tensor) -> None:
        """Each beam now continues the beam `parents[input, beam]`."""
        self._ancestors = self._ancestors.take_along_dim(parents[:, :, None], dim=1)

    def keep(self, unfinished: Tensor) -> Tensor:
        """Drops finished inputs, and returns the former row of each that is left. The last rows move into the gaps."""
        size = int(unfinished.sum())
        gaps, movers = (~unfinished[:size]).nonzero()[:, 0], size + unfinished[size:].nonzero()[:, 0]
        self._own[gaps, ..., : self._slots, :] = self._own[movers, ..., : self._slots, :]
        self._own = self._own[:size]
        for name in ("_ancestors", *self._PER_INPUT):
            state = getattr(self, name)
            state[gaps] = state[movers]
            setattr(self, name, state[:size])
        return torch.arange(size, device=unfinished.device).index_copy_(0, gaps, movers)

    def _begin_step(self) -> Tensor:
        """The mask of the step's self-attention."""
        self._step += 1
        self._slots += self.beams
        if self._slots > self._own.shape[-2]:
            self._own = torch.cat([self._own, torch.empty_like(self._own)], dim=-2)
        self._ancestors = torch.cat([self._ancestors, self._oneself.expand(len(self._ancestors), -1, -1)], dim=-1)
        return self._ancestors[:, None]

    def _attend_to_oneself(self, layer: int, query: Tensor, key_and_value: Tensor, bias: Tensor) -> Tensor:
        """The step's `query` is `[B, H, K, D]`, and its `key_and_value` `[2, B, H, K, D]`, perhaps with fewer heads."""
        self._own[:, layer, :, :, self._slots - self.beams : self._slots] = key_and_value.transpose(0, 1)
        return attend(query, self._own[:, layer, :, :, : self._slots], bias)


def beam_search(decoding: Decoding, end_token: int) -> list[list[list[int]]]:
    """For each input, the best token sequence of each beam, best first. One beam is greedy search."""
    beams, max_new_tokens = decoding.beams, decoding.max_steps
    size, device = len(decoding.starts), decoding.starts.device
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in range(size)]
    inputs = torch.arange(size, device=device)
    sequences = decoding.starts[:, None, None].expand(-1, beams, 1)
    scores = torch.full((size, beams), _IMPOSSIBLE, device=device)
    scores[:, 0] = 0
    to_beat = torch.full((size,), -torch.inf, device=device)

    for length in range(1, max_new_tokens + 1):
        totals = decoding.log_probabilities(sequences[:, :, -1]) + scores[:, :, None]
        # Twice the beams, so that enough go on even if every beam's best choice is to end.
        scores, best = totals.flatten(1).topk(2 * beams)
        parents, tokens = best // totals.shape[-1], decoding.tokens_of(best % totals.shape[-1])
        sequences = torch.cat([sequences.take_along_dim(parents[:, :, None], dim=1), tokens[:, :, None]], dim=-1)
        ends = (tokens == end_token) | (length == max_new_tokens)
        for row, beam in ends[:, :beams].nonzero().tolist():
            results = finished[int(inputs[row])]
            results.append((float(scores[row, beam]) / length, sequences[row, beam, 1:].tolist()))
            results[:] = sorted(results, key=lambda result: -result[0])[:beams]
            if len(results) == beams:
                to_beat[row] = results[-1][0]

        scores, going_on = scores.masked_fill(ends, -torch.inf).topk(beams)
        sequences = sequences.take_along_dim(going_on[:, :, None], dim=1)
        decoding.follow(parents.gather(1, going_on))
        unfinished = scores[:, 0] / length > to_beat
        if not unfinished.any():
            break
        if not unfinished.all():
            rows = decoding.keep(unfinished)
            inputs, sequences, scores, to_beat = inputs[rows], sequences[rows], scores[rows], to_beat[rows]
    return [[tokens for _, tokens in results] for results in finished]
