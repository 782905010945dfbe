"""What all families share."""

from typing import Any

from .adapters import KeepsMaskWithAdapters
from .saving import SavesWithCard


class MaskedModel(KeepsMaskWithAdapters, SavesWithCard):
    # These kernels take no mask of pairs, so asking for one must fail.
    _supports_flash_attn = _supports_flex_attn = _supports_attention_backend = False

    def generate(self: Any, *args: Any, **kwargs: Any) -> Any:
        if self.generation_config.max_new_tokens is not None:
            # `Seq2SeqTrainer` fills this in. It would have no effect but a warning for each batch.
            self.generation_config.max_length = None
        return super().generate(*args, **kwargs)  # type: ignore[misc]
