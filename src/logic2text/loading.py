"""Open a backbone to train, or a trained model to use, together with its processor."""

import logging
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate import PartialState
from safetensors import SafetensorError
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import GENERATION_CONFIG_NAME, PROCESSOR_NAME

from logic2text.adapters import adapter_backbone, find_file, hub_options, load_merged_adapter
from logic2text.backbones import backbone_of, max_length_of
from logic2text.checkpoints import masked_config, register_saved_family, tokenizer_options
from logic2text.configuration import PointerGeneratorConfig
from logic2text.generation.exact import beam_search_config
from logic2text.processing import Logic2TextProcessor
from logic2text.processing_pointer import PointerProcessor
from tablelogic import InputError

DEFAULT_MODEL = str(Path(__file__).parent / "default_model")


def hide_default_notice() -> None:
    """Drop `pipeline`'s warning that a default model may change on the Hub. Ours is fixed in the package."""
    notice = f"No model was supplied, defaulted to {DEFAULT_MODEL} "
    logging.getLogger("transformers.pipelines").addFilter(lambda record: not record.getMessage().startswith(notice))


def load_backbone(
    name: str,
    use_structure_mask: bool = True,
    dropout: float | None = None,
    input_format: str = "paper",
    **settings: Any,
) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    """Load any checkpoint of a registered family for training, with a new processor that gets `settings`."""
    config = masked_config(name, use_structure_mask, dropout)
    if isinstance(config, PointerGeneratorConfig):
        raise InputError(f"{name} is a trained pointer-generator. To train it on, run its recipe with more steps.")
    model = _load_weights(name, config, dtype=torch.float32)  # updates vanish or overflow in half precision
    tokenizer = AutoTokenizer.from_pretrained(name, **tokenizer_options(name))
    max_length = max_length_of(config)
    processor = Logic2TextProcessor(
        tokenizer, use_structure_mask, config.is_encoder_decoder, max_length, input_format, **settings
    )
    model.config.eos_token_id = tokenizer.eos_token_id  # which ends our sentences; a chat model's config may differ
    model.generation_config = beam_search_config(model.config)
    return model, processor


def load_trained(name: str) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    """Open a saved model or adapter, on the GPU if there is one, and there in bfloat16 if the card has it."""
    processor = load_processor(name)
    if adapter_backbone(name):
        model = _load_adapter(name, processor.use_structure_mask)
    else:
        model = _load_weights(name, masked_config(name, processor.use_structure_mask))
    if torch.cuda.is_available():
        for weight in () if emulates_bf16() else model.parameters():  # not buffers: rotary frequencies need float32
            weight.data = weight.data.bfloat16()
        model = model.to(PartialState().device)  # each process has a card of its own
    return model.eval(), processor


def load_processor(name: str, **hub: Any) -> Logic2TextProcessor:
    if not find_file(name, PROCESSOR_NAME, **hub):
        if not Path(name).is_dir() and not adapter_backbone(name, **hub):
            masked_config(name, **hub)  # says if it cannot be reached
        raise InputError(
            f"{name} has no {PROCESSOR_NAME}, so it is not a trained logic2text model. Train one with "
            "examples/train.py, or put your processor beside the weights with `processor.save_pretrained`."
        )
    try:
        saved, _ = Logic2TextProcessor.get_processor_dict(name, **hub)
        kind = PointerProcessor if saved.get("processor_class") == PointerProcessor.__name__ else Logic2TextProcessor
        return kind.from_pretrained(name, **hub)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error


def emulates_bf16() -> bool:
    """Return whether the GPU only emulates bfloat16, as the T4 and V100 do, which is slower than float32."""
    return torch.cuda.is_available() and not torch.cuda.is_bf16_supported(including_emulation=False)


class PipelineCheckpoint(NamedTuple):
    """A model with where it came from. `pipeline` hands this to our pipeline class, which opens the processor there."""

    model: PreTrainedModel
    name: str
    hub_options: dict[str, Any]

    @classmethod
    def from_pretrained(cls, name: str, **options: Any) -> "PipelineCheckpoint":
        """Load in place of `AutoModel`, which would give an adapter on the Hub a stock backbone."""
        hub = hub_options(options)
        if not adapter_backbone(name, **hub):
            return cls(AutoModel.from_pretrained(name, **options), name, hub)
        masks = not find_file(name, PROCESSOR_NAME, **hub) or load_processor(name, **hub).use_structure_mask
        return cls(_load_adapter(name, masks, **options), name, hub)

    @property
    def device(self) -> torch.device | None:
        """The device that `pipeline` keeps the model on, or None if a `device_map` has spread it over several."""
        return None if getattr(self.model, "hf_device_map", None) else self.model.device


def _load_adapter(name: str, use_structure_mask: bool, **options: Any) -> PreTrainedModel:
    base, base_options = adapter_backbone(name, **hub_options(options)) or (name, {})
    register_saved_family(name, **options)
    try:
        config = masked_config(base, use_structure_mask, **base_options)
        model = load_merged_adapter(backbone_of(config.model_type).model_class, name, config=config, **options)
    except (InputError, OSError) as error:
        raise InputError(
            f"the model's backbone, {base}, could not be downloaded or opened. Try again when the Hub can be reached, "
            f"or use --model rules, which needs no download. The cause: {error}"
        ) from error
    if not find_file(name, GENERATION_CONFIG_NAME, **options):
        model.generation_config = beam_search_config(model.config)
    return model


def _load_weights(name: str, config: Any, **options: Any) -> PreTrainedModel:
    try:
        return backbone_of(config.model_type).model_class.from_pretrained(name, config=config, **options)
    except (ValueError, SafetensorError) as error:
        raise InputError(f"{name}: {error}") from error
