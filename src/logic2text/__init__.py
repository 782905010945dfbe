"""Sentences that say exactly what a logical form says. Importing this registers the models, pipeline and metrics."""

from contextlib import suppress

import transformers
from transformers.pipelines import PIPELINE_REGISTRY

from logic2text.backbones import BACKBONES, register_backbone
from logic2text.builders import load_dataset
from logic2text.configuration import PointerGeneratorConfig
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.loading import DEFAULT_MODEL, PipelineCheckpoint, hide_default_notice
from logic2text.modeling_bart import StructureMaskedBartForConditionalGeneration
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_llama import (
    StructureMaskedLlamaForCausalLM,
    StructureMaskedMistralForCausalLM,
    StructureMaskedQwen2ForCausalLM,
)
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration
from logic2text.package_entry import TASK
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
    "register_backbone",
    "tree_structure",
]

for _backbone in BACKBONES.values():
    transformers.AutoProcessor.register(_backbone.model_class.config_class, Logic2TextProcessor, exist_ok=True)
transformers.AutoProcessor.register(PointerGeneratorConfig, PointerProcessor, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline(
    TASK, Logic2TextPipeline, PipelineCheckpoint, {"model": (DEFAULT_MODEL, "main")}, type="text"
)
with suppress(OSError):  # all else works without a cache, and `register()` itself says what is wrong
    register()
hide_cache_notice()
hide_default_notice()
