"""Open a backbone to train, or a trained model to use, together with its processor."""

from pathlib import Path
from typing import Any

import torch
from peft import PeftConfig, PeftModel
from safetensors import SafetensorError
from transformers import AutoModel, AutoTokenizer, GenerationConfig, PreTrainedConfig, PreTrainedModel
from transformers.utils import GENERATION_CONFIG_NAME, PROCESSOR_NAME, cached_file, find_adapter_config_file

from logic2text.backbones import backbone_of
from logic2text.generation.exact import beam_search_config
from logic2text.processing import Logic2TextProcessor
from tablelogic import InputError

DEFAULT_MODEL = str(Path(__file__).parent / "default_model")


def load_backbone(
    name: str, use_structure_mask: bool = True, dropout: float | None = None, input_format: str = "paper"
) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    """Start from any checkpoint of a family in `BACKBONES`."""
    model = _load_weights(name, use_structure_mask, dropout, dtype=torch.float32)
    config = model.config
    model.generation_config = beam_search_config(config)
    processor = Logic2TextProcessor(
        AutoTokenizer.from_pretrained(name),
        use_structure_mask=use_structure_mask,
        is_encoder_decoder=config.is_encoder_decoder,
        max_length=getattr(config, backbone_of(config.model_type).length_key, None),
        input_format=input_format,
    )
    return model, processor


def load_trained(name: str) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    """Open a saved model or LoRA adapter, on the GPU if there is one, and there in bfloat16."""
    if not _has(name, PROCESSOR_NAME):
        if not Path(name).is_dir():
            _settings_of(name)
        raise InputError(
            f"{name} has no {PROCESSOR_NAME}, so it is not a trained logic2text model. Train one with "
            "examples/train.py, or put your processor beside the weights with `processor.save_pretrained`."
        )
    try:
        processor = Logic2TextProcessor.from_pretrained(name)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error
    if find_adapter_config_file(name):
        model = _merged(name, processor.use_structure_mask)
    else:
        model = _load_weights(name, processor.use_structure_mask)
    if torch.cuda.is_available():
        model = model.to("cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else None)
    return model.eval(), processor


class PipelineLoader:
    """`AutoModel` for `pipeline`, except for an adapter: that would get a stock backbone, which ignores the mask."""

    @staticmethod
    def from_pretrained(name: str, **options: Any) -> PreTrainedModel:
        if not find_adapter_config_file(name, token=options.get("token"), revision=options.get("revision")):
            return AutoModel.from_pretrained(name, **options)
        model = _merged(name, Logic2TextProcessor.from_pretrained(name).use_structure_mask)
        return model.to(options["dtype"]) if isinstance(options.get("dtype"), torch.dtype) else model


def _merged(adapter: str, use_structure_mask: bool) -> PreTrainedModel:
    name = str(PeftConfig.from_pretrained(adapter).base_model_name_or_path)
    try:
        backbone = _load_weights(name, use_structure_mask)
    except (InputError, OSError) as error:
        raise InputError(
            f"the model's backbone, {name}, could not be downloaded or opened. Try again when the Hub can be reached, "
            "or use --model rules, which needs no download."
        ) from error
    backbone.generation_config = beam_search_config(backbone.config)
    model = PeftModel.from_pretrained(backbone, adapter).merge_and_unload()
    if _has(adapter, GENERATION_CONFIG_NAME):
        model.generation_config = GenerationConfig.from_pretrained(adapter)
    return model.eval()


def _load_weights(name: str, use_structure_mask: bool, dropout: float | None = None, **options: Any) -> PreTrainedModel:
    settings = _settings_of(name) | {"use_structure_mask": use_structure_mask}
    try:
        backbone = backbone_of(str(settings.get("model_type")))
        settings |= {} if dropout is None else dict.fromkeys(backbone.dropout_keys, dropout)
        return backbone.model_class.from_pretrained(
            name, config=backbone.model_class.config_class.from_dict(settings), **options
        )
    except (ValueError, SafetensorError) as error:
        raise InputError(f"{name}: {error}") from error


def _settings_of(name: str) -> dict[str, Any]:
    try:
        return PreTrainedConfig.get_config_dict(name)[0]
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name!r} is neither a model's folder nor a model that could be downloaded from the Hub"
        ) from error


def _has(name: str, file: str) -> bool:
    try:
        return bool(cached_file(name, file))
    except (OSError, ValueError):
        return False
