"""Sentences that say exactly what a logical form says. Importing this registers the Auto classes and the pipeline."""

from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from logic2text.builders import load_dataset
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.loading import DEFAULT_MODEL, PipelineLoader
from logic2text.modeling_gpt2 import StructureMaskedGPT2LMHeadModel
from logic2text.modeling_t5 import StructureMaskedT5ForConditionalGeneration
from logic2text.pictures import draw
from logic2text.pipelines import Logic2TextPipeline
from logic2text.processing import Logic2TextProcessor
from tablelogic.evaluation.metric_registry import hide_cache_notice, register

__all__ = [
    "DataCollatorWithStructureMask",
    "Logic2TextProcessor",
    "StructureMaskedGPT2LMHeadModel",
    "StructureMaskedT5ForConditionalGeneration",
    "draw",
    "load_dataset",
    "register",
]


def _register_with_transformers() -> None:
    # No tokenizer is registered: a folder without tokenizer files would then load a blank one in silence.
    for model_class, auto_class in (
        (StructureMaskedT5ForConditionalGeneration, AutoModelForSeq2SeqLM),
        (StructureMaskedGPT2LMHeadModel, AutoModelForCausalLM),
    ):
        config_class = model_class.config_class
        AutoConfig.register(config_class.model_type, config_class, exist_ok=True)
        AutoProcessor.register(config_class, Logic2TextProcessor, exist_ok=True)
        AutoModel.register(config_class, model_class, exist_ok=True)
        auto_class.register(config_class, model_class, exist_ok=True)
    default = {"model": (DEFAULT_MODEL, "main")}
    PIPELINE_REGISTRY.register_pipeline("logic2text", Logic2TextPipeline, PipelineLoader, default, type="text")


_register_with_transformers()
hide_cache_notice()
