"""Token ids that a model without the structure mask refuses."""

from collections.abc import Callable
from typing import Any

import torch


class MaskedInputIds(torch.Tensor):
    """The `input_ids` of a batch that has a `structure_mask`.

    A stock model's `forward` accepts any keyword, so it would ignore the mask in silence, and the libraries offer many
    ways to get one by mistake. Every model embeds its input, though. These ids refuse to be embedded, and the masked
    models turn them into an ordinary tensor first.
    """

    needs_structure_mask = True

    @classmethod
    def __torch_function__(cls, func: Callable, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in (torch.nn.functional.embedding, torch.embedding):
            raise ValueError(
                "This batch has a `structure_mask`, and the model is a stock one that would ignore it. Open a trained "
                'model or adapter with `pipeline("logic2text", model=NAME).model`, and a backbone with its '
                "StructureMasked… class. To do without the mask, give the processor `use_structure_mask=False`, or "
                "pass `input_ids.as_subclass(torch.Tensor)`."
            )
        result = super().__torch_function__(func, types, args, kwargs)
        # Moves, copies and slices are still a batch of ids. Anything else that is computed from them is not.
        if isinstance(result, cls) and (result.dtype != torch.long or result.ndim != 2):
            return result.as_subclass(torch.Tensor)
        return result

    def __deepcopy__(self, memo: dict) -> torch.Tensor:
        return self.clone()


torch.serialization.add_safe_globals([MaskedInputIds])
