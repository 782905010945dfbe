"""Sentences that say exactly what a logical form says. Importing this registers the models, pipeline and metrics."""

from contextlib import suppress
from typing import Any

import transformers
from peft.utils import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING as LORA_TARGETS
from transformers.pipelines import PIPELINE_REGISTRY

from logic2text.backbones import BACKBONES
from logic2text.builders import load_dataset
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.loading import DEFAULT_MODEL, PipelineCheckpoint, hide_default_notice
from logic2text.modeling_bart import StructureMaskedBartForConditionalGeneration
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_llama import (
    StructureMaskedLlamaForCausalLM,
    StructureMaskedMistralForCausalLM,
    StructureMaskedQwen2ForCausalLM,
)
from logic2text.modeling_pointer import PointerGeneratorForConditionalGeneration
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration
from logic2text.pictures import draw
from logic2text.pipelines import Logic2TextPipeline
from logic2text.processing import Logic2TextProcessor
from logic2text.processing_pointer import PointerProcessor
from logic2text.trees import tree_structure
from tablelogic.evaluation.metric_registry import hide_cache_notice, register

__all__ = [
    "DEFAULT_MODEL",
    "DataCollatorWithStructureMask",
    "Logic2TextProcessor",
    "StructureMaskedBartForConditionalGeneration",
    "StructureMaskedGPT2LMHeadModel",
    "StructureMaskedLlamaForCausalLM",
    "StructureMaskedMistralForCausalLM",
    "StructureMaskedQwen2ForCausalLM",
    "StructureMaskedT5ForConditionalGeneration",
    "draw",
    "load_dataset",
    "register",
    "tree_structure",
]


def _register(model_class: Any, processor_class: type) -> None:
    # No tokenizer is registered: a folder without tokenizer files would then load a blank one in silence.
    config_class = model_class.config_class
    transformers.AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
    transformers.AutoProcessor.register(config_class, processor_class, exist_ok=True)
    for name in model_class.auto_classes:
        getattr(transformers, name).register(config_class, model_class, exist_ok=True)


for _family, _backbone in BACKBONES.items():
    _register(_backbone.model_class, Logic2TextProcessor)
    LORA_TARGETS[_backbone.model_class.config_class.model_type] = LORA_TARGETS[_family]
_register(PointerGeneratorForConditionalGeneration, PointerProcessor)
PIPELINE_REGISTRY.register_pipeline(
    "logic2text", Logic2TextPipeline, PipelineCheckpoint, {"model": (DEFAULT_MODEL, "main")}, type="text"
)
with suppress(OSError):  # all else works without a cache, and `register()` itself says what is wrong
    register()
hide_cache_notice()
hide_default_notice()
