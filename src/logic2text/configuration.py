"""Configurations of the models.

This file, the modeling files and all that they import by a relative name are copied into every saved folder for
`trust_remote_code=True`, so they import nothing else of the package.
"""

from dataclasses import dataclass
from typing import Any

from transformers import BartConfig, GPT2Config, LlamaConfig, MistralConfig, PreTrainedConfig, Qwen2Config, T5Config

from .package_entry import CUSTOM_PIPELINE, TASK

MODEL_TYPE_PREFIX = "structure_masked_"
FORMAT_VERSION = 1


def family_of(model_type: str) -> str:
    return model_type.removeprefix(MODEL_TYPE_PREFIX)


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"this {what} was saved in format {version}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade logic2text."
        )


@dataclass(kw_only=True, repr=False, eq=False)
class SavedConfig:
    """Mixin that gives a config a format version, and names the pipeline for `trust_remote_code=True`."""

    _auto_class = "AutoConfig"

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        require_known_format(self.format_version, "model")
        if __package__ == "logic2text":  # the task is registered, and this entry would make it ask for remote code
            kwargs.get("custom_pipelines", {}).pop(TASK, None)
        super().__post_init__(**kwargs)  # type: ignore[misc]

    def to_diff_dict(self) -> dict[str, Any]:
        settings = super().to_diff_dict()  # type: ignore[misc]
        return settings | {"custom_pipelines": settings.get("custom_pipelines", {}) | {TASK: dict(CUSTOM_PIPELINE)}}


@dataclass(kw_only=True, repr=False, eq=False)
class StructureMaskedConfig(SavedConfig):
    """Mixin for a stock config. `use_structure_mask` says that the model is trained with masks, and expects them."""

    use_structure_mask: bool = True

    def __post_init__(self: Any, **kwargs: Any) -> None:
        kwargs.pop("model_type", None)  # a stock checkpoint's own type must not stick to ours
        super().__post_init__(**kwargs)
        if self.pad_token_id is None:
            self.pad_token_id = self.eos_token_id[0] if isinstance(self.eos_token_id, list) else self.eos_token_id

    @classmethod
    def get_config_dict(cls: Any, name: Any, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Accept the family's stock checkpoints without a warning, and refuse those of another."""
        settings, unused = super().get_config_dict(name, **kwargs)  # type: ignore[misc]
        if (found := settings.get("model_type", cls.model_type)) not in (cls.model_type, family_of(cls.model_type)):
            raise ValueError(f"{name} has the model type {found!r}, and this class takes {family_of(cls.model_type)!r}")
        return settings | {"model_type": cls.model_type}, unused


class StructureMaskedT5Config(StructureMaskedConfig, T5Config):
    model_type = "structure_masked_t5"

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**{"decoder_start_token_id": self.pad_token_id} | kwargs)


class StructureMaskedGPT2Config(StructureMaskedConfig, GPT2Config):
    model_type = "structure_masked_gpt2"


class StructureMaskedBartConfig(StructureMaskedConfig, BartConfig):
    model_type = "structure_masked_bart"


class StructureMaskedLlamaConfig(StructureMaskedConfig, LlamaConfig):
    model_type = "structure_masked_llama"


class StructureMaskedMistralConfig(StructureMaskedConfig, MistralConfig):
    model_type = "structure_masked_mistral"


class StructureMaskedQwen2Config(StructureMaskedConfig, Qwen2Config):
    model_type = "structure_masked_qwen2"


class PointerGeneratorConfig(SavedConfig, PreTrainedConfig):
    """The pointer-generator's sizes. The first `word_count` of the `vocab_size` ids are words, the rest temporary."""

    model_type = "pointer_generator"

    vocab_size: int = 4608
    word_count: int = 4096
    hidden_size: int = 256
    dropout: float | int = 0.0
    pad_token_id: int = 0
    eos_token_id: int = 1
    unk_token_id: int = 2
    decoder_start_token_id: int = 0
    is_encoder_decoder: bool = True
    use_structure_mask: bool = False

    def __post_init__(self, **kwargs: Any) -> None:
        if self.use_structure_mask:
            raise ValueError("a pointer-generator has no self-attention, so it takes no structure mask")
        if self.hidden_size % 2:
            raise ValueError(f"the encoder's two directions need an even hidden_size, not {self.hidden_size}")
        super().__post_init__(**kwargs)
