"""Read the config and the tokenizer's settings of any checkpoint, stock or ours."""

import json
import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import AddedToken, PreTrainedConfig
from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import CONFIG_NAME

from logic2text.adapters import find_file, hub_options
from logic2text.backbones import backbone_of, register_backbone
from logic2text.configuration import MODEL_TYPE_PREFIX, family_of
from tablelogic import InputError

_DROPOUT_KEY = re.compile(r"(?!classifier|summary).*(dropout|pdrop)")


def masked_config(name: str, use_structure_mask: bool = True, dropout: float | None = None, **options: Any) -> Any:
    """Load a checkpoint's config into the structure-masked class of its family."""
    try:
        settings, _ = PreTrainedConfig.get_config_dict(name, **hub_options(options))
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name!r} is neither a model's folder nor a model that could be downloaded from the Hub"
        ) from error
    try:
        register_saved_family(name, **options)
        config_class = backbone_of(str(settings.get("model_type"))).model_class.config_class
        if dropout is not None:
            settings |= {field.name: dropout for field in fields(config_class) if _DROPOUT_KEY.match(field.name)}
        return config_class.from_dict(settings | {"use_structure_mask": use_structure_mask})
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error


def register_saved_family(name: str, **options: Any) -> None:
    """Register the family of a saved model, which another process may have added with `register_backbone`."""
    if file := find_file(name, CONFIG_NAME, **options):
        model_type = str(json.loads(Path(file).read_text(encoding="utf-8")).get("model_type"))
        if model_type.startswith(MODEL_TYPE_PREFIX):
            register_backbone(family_of(model_type))


def save_config_and_code(config: Any, folder: str | Path) -> None:
    """Write a model's config and code beside an adapter, whose own files name only a stock backbone."""
    model_class = backbone_of(config.model_type).model_class
    config.architectures, config.auto_map = [model_class.__name__], model_class.auto_map()
    config.save_pretrained(folder)
    custom_object_save(model_class, folder)


def tokenizer_options(name: str, **options: Any) -> dict[str, Any]:
    """Return the keywords that open CodeT5's tokenizer, whose extra tokens are dicts that transformers refuses."""
    file = find_file(name, "special_tokens_map.json", **options)
    extra = json.loads(Path(file).read_text(encoding="utf-8")).get("additional_special_tokens") if file else None
    if not any(isinstance(token, dict) for token in extra or ()):
        return {}
    tokens = [AddedToken(**token | {"special": True}) if isinstance(token, dict) else token for token in extra or ()]
    return {"additional_special_tokens": tokens}
