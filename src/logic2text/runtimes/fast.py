"""Beam search with the scores and stopping rule of stock `generate`, which drops each input as it finishes."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor

from logic2text.runtimes.hypothesis import Hypothesis

_IMPOSSIBLE = -1e9


class Decoding(ABC):
    """A batch's state during the search. `starts` has the token that each input's first step reads."""

    def __init__(self, starts: Tensor, beams: int, max_steps: int) -> None:
        self.starts, self.beams, self.max_steps = starts, beams, max_steps

    @abstractmethod
    def log_probabilities(self, tokens: Tensor) -> Tensor:
        """Run one step on each beam's last token, `[B, K]`, and return `[B, K, choices]`."""

    def tokens_of(self, parents: Tensor, choices: Tensor) -> Tensor:
        """Return the tokens that these beams' choices in the last step stand for."""
        return choices

    @abstractmethod
    def reorder_beams(self, parents: Tensor) -> None:
        """Make each beam continue the beam `parents[input, beam]`."""

    @abstractmethod
    def drop_finished(self, unfinished: Tensor) -> Tensor:
        """Drop finished inputs, and return the former row of each that is left."""


def beam_search(decoding: Decoding, end_token: int) -> list[list[Hypothesis]]:
    """Return each input's best hypotheses, one for each beam, best first. One beam is greedy search."""
    beams, max_new_tokens = decoding.beams, decoding.max_steps
    size, device = len(decoding.starts), decoding.starts.device
    finished: list[list[tuple[float, Hypothesis]]] = [[] for _ in range(size)]
    inputs = torch.arange(size, device=device)
    sequences = decoding.starts[:, None, None].expand(-1, beams, 1)
    scores = torch.full((size, beams), _IMPOSSIBLE, device=device)
    scores[:, 0] = 0
    running = torch.zeros(size, beams, 1, device=device)  # each beam's score after each of its tokens
    to_beat = torch.full((size,), -torch.inf, device=device)

    for length in range(1, max_new_tokens + 1):
        totals = decoding.log_probabilities(sequences[:, :, -1]) + scores[:, :, None]
        # Twice the beams, so that enough go on even if every beam's best choice is to end.
        scores, best = totals.flatten(1).topk(2 * beams)
        parents = best // totals.shape[-1]
        tokens = decoding.tokens_of(parents, best % totals.shape[-1])
        sequences = torch.cat([sequences.take_along_dim(parents[:, :, None], dim=1), tokens[:, :, None]], dim=-1)
        running = torch.cat([running.take_along_dim(parents[:, :, None], dim=1), scores[:, :, None]], dim=-1)
        ends = (tokens == end_token) | (length == max_new_tokens)
        rows, ended = ends[:, :beams].nonzero(as_tuple=True)
        if len(rows):  # read and written all at once, since each visit to a GPU waits for it
            hypotheses = map(Hypothesis, sequences[rows, ended, 1:].tolist(), running[rows, ended].diff().tolist())
            found = inputs[rows].tolist(), scores[rows, ended].tolist(), hypotheses
            for at, score, hypothesis in zip(*found, strict=True):
                finished[at] = sorted([*finished[at], (score / length, hypothesis)], key=lambda one: -one[0])[:beams]
            worst = [finished[at][-1][0] if len(finished[at]) == beams else -torch.inf for at in found[0]]
            to_beat[rows] = to_beat.new_tensor(worst)

        scores, going_on = scores.masked_fill(ends, -torch.inf).topk(beams)
        sequences, running = (each.take_along_dim(going_on[:, :, None], dim=1) for each in (sequences, running))
        decoding.reorder_beams(parents.gather(1, going_on))
        unfinished = scores[:, 0] / length > to_beat
        if not unfinished.any():
            break
        if not unfinished.all():
            rows = decoding.drop_finished(unfinished)
            inputs, sequences, running = inputs[rows], sequences[rows], running[rows]
            scores, to_beat = scores[rows], to_beat[rows]
    return [[hypothesis for _, hypothesis in results] for results in finished]
