"""The mask rule, and its conversion for the attention layers."""

import warnings

import torch
from transformers import PreTrainedConfig

IGNORED_LABEL = -100


def build_structure_mask(structure: torch.Tensor) -> torch.Tensor:
    """From each token's (node, parent), `[B, L, 2]`, to who may see whom, `[B, L, L]`.

    Tokens see their own node, its operator and its direct arguments. Node 0 (prompt, caption, punctuation, special
    tokens, the sentence) sees and is seen by everything.
    """
    node, parent = structure.unbind(-1)
    seen = node[:, None, :]
    one_way = (node[:, :, None] == seen) | (parent[:, :, None] == seen) | (seen == 0)
    return one_way | one_way.transpose(1, 2)


def resolve_structure_mask(
    config: PreTrainedConfig, structure_mask: torch.Tensor | None, structure: torch.Tensor | None
) -> torch.Tensor | None:
    """The boolean mask that a call gave in either shape, with a warning if it should have given one.

    `structure_mask` is `[B, L, L]`, True where one token may attend to another; a decoder's later tokens see all before
    them. `structure` is `[B, L, 2]`. A `forward` must name it, or the Trainer drops it before the collator.
    """
    if structure_mask is None:
        if structure is not None:
            return build_structure_mask(structure)
        if config.use_structure_mask:
            warnings.warn(
                "This model is trained with structure masks but was called without `structure_mask`, so its output "
                "will be worse. Build inputs with Logic2TextProcessor and DataCollatorWithStructureMask, or set "
                "`use_structure_mask=False` in the config of a model that is meant to do without.",
                stacklevel=2,
            )
        return None
    shape = tuple(structure_mask.shape)
    if len(shape) != 3 or shape[1] != shape[2] or structure_mask.is_floating_point():
        raise ValueError(
            "`structure_mask` must be a boolean tensor of shape [batch, length, length] that is True where a token "
            f"may attend; got {structure_mask.dtype} of shape {list(shape)}."
        )
    return structure_mask.bool()


def opened_to(allowed: torch.Tensor, length: int, in_front: bool = False) -> torch.Tensor:
    """The mask with further tokens, which see and are seen by all."""
    more = length - allowed.shape[-1]
    return torch.nn.functional.pad(allowed, (more, 0) * 2 if in_front else (0, more) * 2, value=True)


def additive_mask(allowed: torch.Tensor, dtype: torch.dtype, first_query: int = 0) -> torch.Tensor:
    """`[B, Q, K]` bool to `[B, 1, Q, K]` additive, the only kind that eager and sdpa attention both read rightly."""
    queries, keys = allowed.shape[1:]
    positions = torch.arange(keys, device=allowed.device)
    # Every token sees itself, so that padding's rows do not turn into NaN.
    allowed = allowed | (positions[first_query : first_query + queries, None] == positions)
    mask = torch.zeros(allowed.shape, dtype=dtype, device=allowed.device)
    return mask.masked_fill_(~allowed, torch.finfo(dtype).min)[:, None]
