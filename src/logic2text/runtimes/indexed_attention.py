"""Attention over chosen rows of a store of keys and values.

A beam reads only its ancestors' rows, wherever they lie, so nothing is copied when beams change places or inputs
finish. On a CPU that matters more than the arithmetic, which waits on memory.
"""

import warnings

import torch
from torch import Tensor
from torch.nn import functional

with warnings.catch_warnings(action="ignore"):  # torch calls its first tensor of this layout a beta feature
    torch.zeros(1, 1).to_sparse_csr()


class IndexedAttention:
    """Query `n` attends to the rows `picks[n]`, which ascend, of a store of `size` rows. `bias` is shaped likewise."""

    def __init__(self, picks: Tensor, bias: Tensor, size: int) -> None:
        self._picks, self._bias = picks.flatten(0, -2), bias.expand(picks.shape).flatten(0, -2)
        self._flat_picks = self._picks.flatten()
        self._starts = torch.arange(0, picks.numel() + 1, picks.shape[-1], device=picks.device)
        self._pattern = None
        if picks.device.type == "cpu" and bias.dtype == torch.float32:
            self._pattern = torch.sparse_csr_tensor(
                self._starts, self._flat_picks, self._bias.flatten(), (len(self._picks), size), check_invariants=False
            )

    def __call__(self, query: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """Attend over `keys` and `values`, `[size, D]`. The result has the shape of `query`, any view of `[N, D]`."""
        rows = query.reshape(len(self._picks), -1)
        if self._pattern is None:
            scores = (keys[self._picks] @ rows[:, :, None])[:, :, 0] + self._bias
        else:
            scores = torch.sparse.sampled_addmm(self._pattern, rows, keys.T).values().view_as(self._picks)
        weights = scores.softmax(dim=-1).flatten()
        mixed = functional.embedding_bag(
            self._flat_picks, values, self._starts, mode="sum", per_sample_weights=weights, include_last_offset=True
        )
        return mixed.view(query.shape)
