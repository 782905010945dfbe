"""The families of models that take the structure mask, and how a further one is registered."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import transformers
from peft.utils import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING as LORA_TARGETS

from logic2text.configuration import family_of
from logic2text.masked_model import unmaskable_layer_type
from logic2text.modeling_auto import masked_class
from logic2text.modeling_bart import StructureMaskedBartForConditionalGeneration
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_llama import (
    StructureMaskedLlamaForCausalLM,
    StructureMaskedMistralForCausalLM,
    StructureMaskedQwen2ForCausalLM,
)
from logic2text.modeling_pointer import PointerGeneratorForConditionalGeneration
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration
from logic2text.runtimes.decoder_runtime import GPT2Decoding, LlamaDecoding
from logic2text.runtimes.fast import Decoding
from logic2text.runtimes.t5_runtime import t5_decoding

_FEED_FORWARD = (".mlp", ".DenseReluDense", ".fc1", ".fc2")
_LENGTH_KEYS = ("n_positions", "max_position_embeddings", "sliding_window")
_MAX_LENGTH = 2048  # a mask grows with the square of the length


class Backbone(NamedTuple):
    """What differs between families.

    Attributes:
        model_class: the structure-masked model.
        feed_forward: how the names of its feed-forward modules end.
        fast_runtime: turns a model into a function that starts a batch's search. Without it, stock `generate` is used.
        limits_vocabulary: whether a recipe's `limit_vocabulary` applies.
    """

    model_class: Any
    feed_forward: tuple[str, ...] = _FEED_FORWARD
    fast_runtime: Callable[[Any], Callable[..., Decoding]] | None = None
    limits_vocabulary: bool = False


BACKBONES: dict[str, Backbone] = {}
# It takes no mask and starts from nothing, so it is not among those that users choose from.
POINTER_GENERATOR = Backbone(PointerGeneratorForConditionalGeneration, feed_forward=())


def register_backbone(model_type: str, *, feed_forward: Sequence[str] = _FEED_FORWARD) -> type:
    """Give another transformers family the structure mask, in the Auto classes, training and the pipeline.

    Args:
        model_type: the `model_type` in the family's `config.json`. A family that is registered stays as it is.
        feed_forward: how the names of its feed-forward modules end, for a recipe's `freeze_feed_forward`.

    Returns:
        The masked model class, which loads the family's stock checkpoints.

    Raises:
        ValueError: if the family cannot take the mask. The message says why.

    Example:
        >>> register_backbone("olmo2").__name__
        'StructureMaskedOlmo2ForCausalLM'
    """
    if model_type not in BACKBONES:
        _add(Backbone(masked_class(_stock_class(model_type)), tuple(feed_forward)))
    return BACKBONES[model_type].model_class


def backbone_of(model_type: str) -> Backbone:
    """Return the family of a stock or masked model type."""
    if model_type == POINTER_GENERATOR.model_class.config_class.model_type:
        return POINTER_GENERATOR
    family = family_of(model_type)
    if family not in BACKBONES:
        _stock_class(family)  # says so if the family cannot take the mask at all
        raise ValueError(
            f"the model type {family!r} has no structure-masked class. These have: {', '.join(BACKBONES)}. "
            f"To add it, call logic2text.register_backbone({family!r})."
        )
    return BACKBONES[family]


def max_length_of(config: Any) -> int | None:
    """Return the most tokens that a model reads. The mask replaces any sliding window, so a text must fit in that."""
    parts = [config, *(getattr(config, name) for name in config.sub_configs)]
    limits = [limit for part in parts for key in _LENGTH_KEYS if (limit := getattr(part, key, None))]
    return min(*limits, _MAX_LENGTH) if limits else None


def _stock_class(model_type: str) -> Any:
    """Return the family's language model, or say why it cannot take the mask."""
    if model_type not in transformers.CONFIG_MAPPING:
        raise ValueError(f"transformers has no model type {model_type!r}")
    config_class = transformers.CONFIG_MAPPING[model_type]
    mappings = transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING, transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    stock = next((mapping[config_class] for mapping in mappings if config_class in mapping), None)
    if stock is None:
        reason = "it does not generate text"
    elif config_class.sub_configs.keys() - {"encoder", "decoder"}:
        reason = "it is made of several models. Use a checkpoint of its text model alone"
    elif layer_type := unmaskable_layer_type(config_class()):
        reason = f"its {layer_type!r} layers mix tokens in a way that no mask reaches"
    elif not (stock._supports_sdpa or stock._supports_attention_backend):
        reason = "its attention is of its own kind, and may not obey a mask over pairs of tokens"
    else:
        return stock
    raise ValueError(f"the model type {model_type!r} cannot take the structure mask: {reason}.")


def _register_auto_classes(model_class: Any) -> None:
    # No tokenizer is registered: a folder without tokenizer files would then load a blank one in silence.
    config_class = model_class.config_class
    transformers.AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
    for name in model_class.auto_classes:
        getattr(transformers, name).register(config_class, model_class, exist_ok=True)


def _add(backbone: Backbone) -> None:
    model_type = backbone.model_class.config_class.model_type
    BACKBONES[family_of(model_type)] = backbone
    _register_auto_classes(backbone.model_class)
    if targets := LORA_TARGETS.get(family_of(model_type)):
        LORA_TARGETS[model_type] = targets


_add(Backbone(StructureMaskedT5ForConditionalGeneration, fast_runtime=t5_decoding, limits_vocabulary=True))
_add(Backbone(StructureMaskedGPT2LMHeadModel, fast_runtime=lambda model: partial(GPT2Decoding, model)))
_add(Backbone(StructureMaskedBartForConditionalGeneration))
for _class in StructureMaskedLlamaForCausalLM, StructureMaskedMistralForCausalLM, StructureMaskedQwen2ForCausalLM:
    _add(Backbone(_class, fast_runtime=lambda model: partial(LlamaDecoding, model)))
for _family in "qwen3", "gemma3_text", "smollm3", "phi3", "mt5", "t5gemma":
    register_backbone(_family)
_register_auto_classes(POINTER_GENERATOR.model_class)
