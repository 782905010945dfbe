"""GPT-2 with the structure mask on its prompt."""

from typing import Any

import torch
from transformers import Cache, GPT2LMHeadModel

from .configuration import StructureMaskedGPT2Config
from .masked_decoder import MaskedDecoder


class StructureMaskedGPT2LMHeadModel(MaskedDecoder, GPT2LMHeadModel):
    """`GPT2LMHeadModel` whose `forward` and `generate` take `structure_mask`. It adds no weights."""

    config: StructureMaskedGPT2Config

    def forward(  # type: ignore[override]
        self,
        input_ids: torch.Tensor | None = None,
        cache: Cache | None = None,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        position_ids: torch.Tensor | None = None,
        inputs_embeds: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        use_cache: bool | None = None,
        logits_to_keep: int | torch.Tensor = 0,
        structure_mask: torch.Tensor | None = None,
        structure: torch.Tensor | None = None,
        **kwargs: Any,
    ) -> Any:
        """Run `MaskedDecoder.forward`, with the arguments in GPT-2's order."""
        arguments = (input_ids, attention_mask, position_ids, cache, inputs_embeds, labels, use_cache, logits_to_keep)
        return super().forward(*arguments, structure_mask, structure, token_type_ids=token_type_ids, **kwargs)
