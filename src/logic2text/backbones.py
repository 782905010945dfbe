"""One entry for each family of backbones, with all that differs between them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from logic2text.configuration import family_of
from logic2text.generation.decoder_runtime import GPT2Decoding, LlamaDecoding
from logic2text.generation.fast import Decoding
from logic2text.generation.t5_runtime import t5_decoding
from logic2text.modeling_bart import StructureMaskedBartForConditionalGeneration
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_llama import (
    StructureMaskedLlamaForCausalLM,
    StructureMaskedMistralForCausalLM,
    StructureMaskedQwen2ForCausalLM,
)
from logic2text.modeling_pointer import PointerGeneratorForConditionalGeneration
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration

_MAX_LENGTH = 2048  # a mask grows with the square of the length


class Backbone(NamedTuple):
    model_class: Any
    dropout_keys: Sequence[str]
    length_key: str
    feed_forward: Sequence[str]
    """How the names of its feed-forward modules end."""
    lora: Mapping[str, Any] = {"target_modules": "all-linear"}
    fast_runtime: Callable[[Any], Callable[..., Decoding]] | None = None
    """From a model and its output vocabulary to what starts a batch's search. Without one, stock `generate` writes."""
    limits_vocabulary: bool = False

    def max_length(self, config: Any) -> int | None:
        """The mask replaces any sliding window, so a text must fit inside it."""
        limits = [limit for name in (self.length_key, "sliding_window") if (limit := getattr(config, name, None))]
        return min(*limits, _MAX_LENGTH) if limits else None


_like_llama = partial(
    Backbone,
    dropout_keys=["attention_dropout"],
    length_key="max_position_embeddings",
    feed_forward=[".mlp"],
    fast_runtime=lambda model: partial(LlamaDecoding, model),
)
BACKBONES = {
    "t5": Backbone(
        StructureMaskedT5ForConditionalGeneration,
        dropout_keys=["dropout_rate"],
        length_key="n_positions",
        feed_forward=["DenseReluDense"],
        fast_runtime=t5_decoding,
        limits_vocabulary=True,
    ),
    "gpt2": Backbone(
        StructureMaskedGPT2LMHeadModel,
        dropout_keys=["attn_pdrop", "embd_pdrop", "resid_pdrop"],
        length_key="n_positions",
        feed_forward=[".mlp"],
        lora={"target_modules": "all-linear", "fan_in_fan_out": True},
        fast_runtime=lambda model: partial(GPT2Decoding, model),
    ),
    "bart": Backbone(
        StructureMaskedBartForConditionalGeneration,
        dropout_keys=["dropout", "attention_dropout", "activation_dropout"],
        length_key="max_position_embeddings",
        feed_forward=[".fc1", ".fc2"],
    ),
    "llama": _like_llama(StructureMaskedLlamaForCausalLM),
    "mistral": _like_llama(StructureMaskedMistralForCausalLM),
    "qwen2": _like_llama(StructureMaskedQwen2ForCausalLM),
}
# It takes no mask and starts from nothing, so it is not among those that users choose from.
_POINTER = Backbone(PointerGeneratorForConditionalGeneration, dropout_keys=["dropout"], length_key="", feed_forward=[])


def backbone_of(model_type: str) -> Backbone:
    """The family of a stock model type, or of ours."""
    if model_type == _POINTER.model_class.config_class.model_type:
        return _POINTER
    if (family := family_of(model_type)) not in BACKBONES:
        raise ValueError(f"the model type {family!r} has no structure-masked class. These have: {', '.join(BACKBONES)}")
    return BACKBONES[family]
