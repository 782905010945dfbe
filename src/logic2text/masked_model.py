"""What all families share."""

from collections.abc import Mapping
from typing import Any

from .adapters import KeepsMaskWithAdapters
from .saving import SavesWithCard


class MaskedModel(KeepsMaskWithAdapters, SavesWithCard):
    # These kernels take no mask of pairs, so asking for one must fail.
    _supports_flash_attn = _supports_flex_attn = _supports_attention_backend = False

    def generate(self: Any, *args: Any, **kwargs: Any) -> Any:
        """As the stock model's, but sampling and streaming use one beam unless the call asks for more."""
        defaults: dict[str, Any] = {}
        if len(args) < 2 and kwargs.get("generation_config") is None:  # it does not go with further keywords
            if self.generation_config.max_new_tokens is not None:
                defaults["max_length"] = None  # `Seq2SeqTrainer` fills this in, to no effect but a warning
            if wants_one_beam(kwargs):
                defaults["num_beams"] = 1
        return super().generate(*args, **defaults | kwargs)  # type: ignore[misc]


def wants_one_beam(options: Mapping[str, Any]) -> bool:
    """Return whether these keywords for `generate` ask for sampling or streaming."""
    return bool(options.get("do_sample")) or options.get("streamer") is not None
