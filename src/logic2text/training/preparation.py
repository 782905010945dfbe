"""Build the model and the data that a recipe names."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from peft.tuners.lora import LoraLayer
from transformers import PreTrainedModel, set_seed
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from logic2text.backbones import backbone_of
from logic2text.configuration import PointerGeneratorConfig
from logic2text.generation.exact import beam_search_config
from logic2text.loading import emulates_bf16, load_backbone
from logic2text.modeling_pointer import PointerGeneratorForConditionalGeneration
from logic2text.processing import GLOSSED, Logic2TextProcessor
from logic2text.processing_pointer import TEMPORARY, PointerProcessor
from logic2text.training.dataset import CounterfactualDataset
from logic2text.training.output_folder import ADAPTER_NAME
from logic2text.training.recipe import POINTER, Recipe
from tablelogic import InputError
from tablelogic.io.records import CONTEXT_FIELDS, FIELDS, Record, form_of

_WORDINGS_FOR_THE_VOCABULARY = 2_000
_FOR_DATASET = ("strategy", "ratio", "seed", "batch_size", "group_by_sentence", "edits", "omission_weight", "grounded")


def training_records(recipe: Recipe) -> tuple[list[Record], list[Record]]:
    """Return a recipe's training records, and the validation records that choose its checkpoint."""
    train, validation = recipe.read("train", recipe.train_file), recipe.read("validation", recipe.validation_file)
    if recipe.max_depth:
        train, validation = _limit_depth(train, recipe.max_depth), _limit_depth(validation, recipe.max_depth)
    count = min(recipe.validation_examples or len(validation), len(validation))
    return train, sorted(Random(0).sample(validation, count), key=lambda record: len(record["logic_str"]))


def _limit_depth(records: Sequence[Record], depth: int) -> list[Record]:
    if kept := [record for record in records if form_of(record).root.depth() <= depth]:
        return kept
    raise InputError(f"max_depth {depth} leaves no form to train or to validate on. Raise it.")


def sets_to_report(recipe: Recipe) -> dict[str, list[Record]]:
    """Return the records that a recipe's run is scored on, by the name of their set."""
    if recipe.test_file:
        return {"test": recipe.read("test", recipe.test_file)}
    if recipe.train_file:
        return {"validation": recipe.read("validation", recipe.validation_file)}
    return {name: recipe.read(name) for name in ("test", "lcd")}


def prepare(
    recipe: Recipe, train_records: Sequence[Record]
) -> tuple[PreTrainedModel | PeftModel, Logic2TextProcessor, CounterfactualDataset]:
    """Build what a recipe trains.

    Args:
        recipe: the run's settings.
        train_records: records with `logic_str` and `sent`.

    Returns:
        The model, with any adapter; its processor; and the training set.
    """
    set_seed(recipe.seed)
    model, processor = _initial_model(recipe, train_records)
    backbone = backbone_of(model.config.model_type)
    natural = recipe.natural_records()
    settings = {name: getattr(recipe, name) for name in _FOR_DATASET}
    dataset = CounterfactualDataset(
        train_records, processor, reviewed=natural, reviewed_share=recipe.natural_share, **settings
    )
    wordings = dataset.new_wordings(_WORDINGS_FOR_THE_VOCABULARY)
    processor.training_data = {"records": _digest([*train_records, *natural]), "edits": _digest(wordings)}
    calls = (node for record in dataset.records for node in form_of(record).root.calls())
    processor.analytic_operators = sorted({node.text for node in calls if node.operator.is_analytic})
    model.generation_config = beam_search_config(model.config, recipe.num_beams, recipe.max_new_tokens)
    if recipe.freeze_embeddings:
        model.get_input_embeddings().requires_grad_(False)
    if recipe.freeze_feed_forward and backbone.feed_forward:
        _freeze(model, backbone.feed_forward)
    if backbone.limits_vocabulary and recipe.limit_vocabulary:
        processor.fit_output_vocabulary([*dataset.records, *wordings])
    if recipe.adapter:
        model = _with_adapter(model, processor, recipe.adapter, recipe)
    elif recipe.lora_rank:
        task, rank = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM", recipe.lora_rank
        is_transposed = any(isinstance(module, Conv1D) for module in model.modules())  # as in GPT-2
        lora = LoraConfig(
            task_type=task, r=rank, lora_alpha=2 * rank, target_modules="all-linear", fan_in_fan_out=is_transposed
        )
        model = get_peft_model(model, lora)
    if recipe.lean and not emulates_bf16():
        _make_lean(model)
    return model, processor, dataset


def _freeze(model: PreTrainedModel, endings: tuple[str, ...]) -> None:
    modules = [module for name, module in model.named_modules() if name.endswith(endings)]
    if not modules:
        raise InputError(
            f"freeze_feed_forward found no module whose name ends in {', '.join(endings)}. Give this family's own "
            "names to register_backbone as feed_forward."
        )
    for module in modules:
        module.requires_grad_(False)


def _make_lean(model: PeftModel) -> None:
    """Spare the work that mixed precision repeats at each step."""
    if not torch.accelerator.is_available():  # a CPU's fused attention is slow backwards on short texts
        model.set_attn_implementation("eager")
    for module in list(model.modules()):
        if isinstance(module, LoraLayer):
            module.base_layer.to(torch.bfloat16)
            module.cast_input_dtype_enabled = False
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = torch.nn.GELU(approximate="tanh")  # the same function, in one kernel


def _initial_model(recipe: Recipe, records: Sequence[Record]) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    settings: dict[str, Any] = {name: getattr(recipe, name) for name in ("input_format", "exact_copy", "mask_rule")}
    if recipe.backbone != POINTER:
        return load_backbone(recipe.backbone, recipe.mask, recipe.dropout, **settings)
    processor = PointerProcessor.from_records(records, recipe.pointer_min_count, **settings)
    ids = len(processor.tokenizer)
    sizes = {"vocab_size": ids, "word_count": ids - len(TEMPORARY), "hidden_size": recipe.pointer_size}
    config = PointerGeneratorConfig.from_dict(sizes | {"dropout": recipe.dropout})
    return PointerGeneratorForConditionalGeneration(config), processor


def _digest(records: Sequence[Mapping[str, Any]]) -> str:
    fields = [[record.get(name) for name in (*FIELDS, *CONTEXT_FIELDS)] for record in records]
    return hashlib.sha256(json.dumps(fields, sort_keys=True, default=str).encode()).hexdigest()


def _with_adapter(model: PreTrainedModel, ours: Logic2TextProcessor, adapter: str, recipe: Recipe) -> PeftModel:
    try:
        config, processor = LoraConfig.from_pretrained(adapter), Logic2TextProcessor.from_pretrained(adapter)
    except (OSError, ValueError) as error:
        raise InputError(f"{adapter!r} is not an adapter, such as a LoRA run leaves in {ADAPTER_NAME}/") from error
    made_with = {
        "backbone": config.base_model_name_or_path,
        "lora_rank": config.r,
        "mask": processor.use_structure_mask,
        "mask_rule": processor.mask_rule,
        "input_format": processor.input_format,
        "exact_copy": processor.exact_copy,
    }
    if (processor.input_format, recipe.input_format) == ("compact", GLOSSED):  # which only adds to it
        del made_with["input_format"]
    if others := [f"{name}: {value}" for name, value in made_with.items() if value != getattr(recipe, name)]:
        raise InputError(f"{adapter} was trained with other settings. Set {', '.join(others)}.")
    ours.analytic_operators = sorted({*ours.analytic_operators, *processor.analytic_operators})
    return PeftModel.from_pretrained(model, adapter, is_trainable=True)
