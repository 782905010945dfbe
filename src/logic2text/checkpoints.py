"""Reads the config and the tokenizer's settings of any checkpoint, stock or ours."""

import json
from pathlib import Path
from typing import Any

from transformers import AddedToken, PreTrainedConfig

from logic2text.adapters import find_file, hub_options
from logic2text.backbones import backbone_of
from tablelogic import InputError


def masked_config(name: str, use_structure_mask: bool = True, dropout: float | None = None, **options: Any) -> Any:
    """The checkpoint's config, in the structure-masked class of its family."""
    try:
        settings, _ = PreTrainedConfig.get_config_dict(name, **hub_options(options))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name!r} is neither a model's folder nor a model that could be downloaded from the Hub"
        ) from error
    try:
        backbone = backbone_of(str(settings.get("model_type")))
        settings |= {} if dropout is None else dict.fromkeys(backbone.dropout_keys, dropout)
        return backbone.model_class.config_class.from_dict(settings | {"use_structure_mask": use_structure_mask})
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error


def tokenizer_options(name: str, **options: Any) -> dict[str, Any]:
    """What `from_pretrained` needs for CodeT5, whose files have extra tokens as dicts, which transformers refuses."""
    file = find_file(name, "special_tokens_map.json", **options)
    extra = json.loads(Path(file).read_text(encoding="utf-8")).get("additional_special_tokens") if file else None
    if not any(isinstance(token, dict) for token in extra or ()):
        return {}
    tokens = [AddedToken(**token | {"special": True}) if isinstance(token, dict) else token for token in extra or ()]
    return {"additional_special_tokens": tokens}
