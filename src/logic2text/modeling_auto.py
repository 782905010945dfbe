"""Structure-masked classes for any other family, made from its stock classes when they are first asked for.

`StructureMaskedQwen3ForCausalLM` in this module extends `transformers.Qwen3ForCausalLM`, and so on. Saved models,
adapters and pickles find their classes by those names.
"""

from functools import cache
from typing import Any

import transformers
from transformers.conversion_mapping import get_checkpoint_conversion_mapping, register_checkpoint_conversion_mapping
from transformers.models.auto.modeling_auto import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES

from .configuration import MODEL_TYPE_PREFIX, StructureMaskedConfig
from .masked_decoder import MaskedDecoder
from .masked_encoder import MaskedEncoderDecoder

_CLASS_PREFIX = "StructureMasked"


@cache
def masked_class(stock: Any) -> Any:
    """Return the structure-masked subclass of a stock config class or language model class."""
    mixin: type
    if issubclass(stock, transformers.PreTrainedConfig):
        mixin, attributes = StructureMaskedConfig, {"model_type": MODEL_TYPE_PREFIX + stock.model_type}
        # transformers renames some families' weights as it loads them, and looks the rules up by model type.
        if conversions := get_checkpoint_conversion_mapping(stock.model_type):
            register_checkpoint_conversion_mapping(attributes["model_type"], conversions, overwrite=True)
    else:
        has_encoder = stock.__name__ in MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES.values()
        mixin = MaskedEncoderDecoder if has_encoder else MaskedDecoder
        attributes = {"config_class": masked_class(stock.config_class)}
    return type(_CLASS_PREFIX + stock.__name__, (mixin, stock), attributes | {"__module__": __name__})


def __getattr__(name: str) -> Any:
    if not name.startswith(_CLASS_PREFIX):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return masked_class(getattr(transformers, name.removeprefix(_CLASS_PREFIX)))
