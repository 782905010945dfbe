"""Sentences that say exactly what a logical form says. Importing this registers the Auto classes and the pipeline."""

import transformers
from peft.utils import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING as LORA_TARGETS
from transformers.pipelines import PIPELINE_REGISTRY

from logic2text.backbones import BACKBONES
from logic2text.builders import load_dataset
from logic2text.configuration import family_of
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.loading import DEFAULT_MODEL, PipelineLoader, hide_default_notice
from logic2text.modeling_bart import StructureMaskedBartForConditionalGeneration
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_llama import (
    StructureMaskedLlamaForCausalLM,
    StructureMaskedMistralForCausalLM,
    StructureMaskedQwen2ForCausalLM,
)
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration
from logic2text.pictures import draw
from logic2text.pipelines import Logic2TextPipeline
from logic2text.processing import Logic2TextProcessor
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


# No tokenizer is registered: a folder without tokenizer files would then load a blank one in silence.
for _model_class in (backbone.model_class for backbone in BACKBONES.values()):
    _config_class = _model_class.config_class
    transformers.AutoConfig.register(_config_class.model_type, _config_class, exist_ok=True)
    transformers.AutoProcessor.register(_config_class, Logic2TextProcessor, exist_ok=True)
    for _name in _model_class.auto_classes:
        getattr(transformers, _name).register(_config_class, _model_class, exist_ok=True)
    LORA_TARGETS[_config_class.model_type] = LORA_TARGETS[family_of(_config_class.model_type)]
PIPELINE_REGISTRY.register_pipeline(
    "logic2text", Logic2TextPipeline, PipelineLoader, {"model": (DEFAULT_MODEL, "main")}, type="text"
)
hide_cache_notice()
hide_default_notice()
