"""Build the structure mask, and convert it for the attention layers."""

import warnings

import torch
from transformers import PreTrainedConfig

IGNORED_LABEL = -100


def build_structure_mask(structure: torch.Tensor) -> torch.Tensor:
    """Turn each token's node and parents, `[B, L, 1 + P]`, into a boolean attention mask, `[B, L, L]`.

    A token sees its own node, its parents and its children. Node 0 (prompt, caption, punctuation, special tokens, the
    sentence) sees and is seen by everything.
    """
    seen = structure[:, None, :, 0]
    one_way = seen == 0
    for own_or_parent in structure.unbind(-1):
        one_way = one_way | (own_or_parent[:, :, None] == seen)
    return one_way | one_way.transpose(1, 2)


def resolve_structure_mask(
    config: PreTrainedConfig, structure_mask: torch.Tensor | None, structure: torch.Tensor | None
) -> torch.Tensor | None:
    """Return the boolean mask from either argument, and warn if a model that expects one gets neither.

    A model's `forward` must name `structure` too, or the Trainer drops that column before the collator sees it.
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


def extend_mask(allowed: torch.Tensor, length: int, in_front: bool = False) -> torch.Tensor:
    """Pad the mask to `length` with tokens that see, and are seen by, everything."""
    more = length - allowed.shape[-1]
    return torch.nn.functional.pad(allowed, (more, 0) * 2 if in_front else (0, more) * 2, value=True)


def require_within_window(config: PreTrainedConfig, length: int) -> None:
    """Refuse an input that is longer than the sliding window, which a 4D mask would switch off."""
    if length > (window := getattr(config, "sliding_window", None) or length):
        raise ValueError(f"The input has {length} tokens, and must fit the sliding window of {window}.")


def additive_mask(allowed: torch.Tensor, dtype: torch.dtype, first_query: int = 0) -> torch.Tensor:
    """Convert `[B, Q, K]` booleans to a `[B, 1, Q, K]` additive mask, the one kind that eager and sdpa both obey."""
    queries, keys = allowed.shape[1:]
    positions = torch.arange(keys, device=allowed.device)
    # Every token sees itself, so that padding's rows do not turn into NaN.
    allowed = allowed | (positions[first_query : first_query + queries, None] == positions)
    mask = torch.zeros(allowed.shape, dtype=dtype, device=allowed.device)
    return mask.masked_fill_(~allowed, torch.finfo(dtype).min)[:, None]
