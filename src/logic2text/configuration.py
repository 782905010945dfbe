"""Configurations of the structure-masked models.

This file and the modeling files are copied into every saved folder for `trust_remote_code=True`, so they import
only transformers, torch and one another.
"""

from dataclasses import dataclass
from typing import Any

from transformers import GPT2Config, T5Config

FORMAT_VERSION = 1


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"this {what} was saved in format {version}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade logic2text."
        )


@dataclass(kw_only=True, repr=False, eq=False)
class StructureMaskedConfig:
    """Goes before a stock config. `use_structure_mask` says that the model is trained with masks, and expects them."""

    _auto_class = "AutoConfig"

    use_structure_mask: bool = True
    format_version: int = FORMAT_VERSION

    def __post_init__(self: Any, **kwargs: Any) -> None:
        require_known_format(self.format_version, "model")
        kwargs.pop("model_type", None)  # a stock checkpoint's own type must not stick to ours
        if self.pad_token_id is None and isinstance(self.eos_token_id, int):
            self.pad_token_id = self.eos_token_id
        super().__post_init__(**kwargs)  # type: ignore[misc]


class StructureMaskedT5Config(StructureMaskedConfig, T5Config):
    model_type = "structure_masked_t5"

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**{"decoder_start_token_id": self.pad_token_id} | kwargs)


class StructureMaskedGPT2Config(StructureMaskedConfig, GPT2Config):
    model_type = "structure_masked_gpt2"
