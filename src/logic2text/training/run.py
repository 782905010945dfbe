"""The parts of a training run around the Trainer: data, model, arguments, resuming and reporting."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import PartialState
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import EvalPrediction, PreTrainedModel, Seq2SeqTrainingArguments, set_seed

from logic2text.generation.exact import beam_search_config
from logic2text.generation.writer import Writer
from logic2text.loading import load_backbone
from logic2text.processing import Logic2TextProcessor
from logic2text.saving import CARD_NAME, model_card
from logic2text.training.dataset import CounterfactualDataset
from logic2text.training.recipe import Recipe
from logic2text.training.settings import Settings
from tablelogic import InputError
from tablelogic.blec import blec_star_errors
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.io.corpora import SPLITS, read_corpus
from tablelogic.io.records import Record, read_records

RECIPE_NAME = "recipe.yaml"
ADAPTER_NAME = "adapter"
_WORDINGS_FOR_THE_VOCABULARY = 2_000
# These change neither the weights nor the choice among them, so a run may resume with other values.
FREE_SETTINGS = ("output_dir", "data_dir", "test_file", "gradient_checkpointing", "exact")


def training_records(recipe: Recipe) -> tuple[list[Record], list[Record]]:
    """The training records, and the validation records that choose the checkpoint."""
    train, validation = _read(recipe.train_file, "train", recipe), _read(recipe.validation_file, "validation", recipe)
    count = min(recipe.validation_examples or len(validation), len(validation))
    return train, sorted(Random(0).sample(validation, count), key=lambda record: len(record["logic_str"]))


def sets_to_report(recipe: Recipe) -> dict[str, list[Record]]:
    if recipe.test_file:
        return {"test": _read(recipe.test_file, "test", recipe)}
    if recipe.train_file:
        return {"validation": _read(recipe.validation_file, "validation", recipe)}
    return {name: _read(None, name, recipe) for name in ("test", "lcd")}


def _read(file: str | None, split: str, recipe: Recipe) -> list[Record]:
    return read_records(file, require=["sent"]) if file else read_corpus(*SPLITS[split], recipe.data_dir)


def prepare(
    recipe: Recipe, train_records: Sequence[Record]
) -> tuple[PreTrainedModel | PeftModel, Logic2TextProcessor, CounterfactualDataset]:
    """The model, its processor and the training set."""
    set_seed(recipe.seed)
    model, processor = load_backbone(recipe.backbone, recipe.mask, recipe.dropout, recipe.input_format)
    processor.exact_copy = recipe.exact_copy
    dataset = CounterfactualDataset(
        train_records,
        processor,
        recipe.strategy,
        recipe.ratio,
        recipe.seed,
        recipe.batch_size,
        recipe.group_by_sentence,
        recipe.edits,
        recipe.omission_weight,
    )
    model.generation_config = beam_search_config(model.config, recipe.num_beams, recipe.max_new_tokens)
    if recipe.freeze_embeddings:
        model.get_input_embeddings().requires_grad_(False)
    if recipe.freeze_feed_forward:
        for name, module in model.named_modules():
            if name.endswith(("DenseReluDense", ".mlp")):
                module.requires_grad_(False)
    if model.config.is_encoder_decoder:
        processor.fit_output_vocabulary([*train_records, *dataset.new_wordings(_WORDINGS_FOR_THE_VOCABULARY)])
        model.limit_training_vocabulary(processor.output_vocabulary if recipe.limit_vocabulary else None)
    if recipe.adapter:
        model = _with_adapter(model, recipe.adapter, recipe)
    elif recipe.lora_rank:
        is_t5 = model.config.is_encoder_decoder
        lora = LoraConfig(
            task_type="SEQ_2_SEQ_LM" if is_t5 else "CAUSAL_LM",
            r=recipe.lora_rank,
            lora_alpha=2 * recipe.lora_rank,
            target_modules="all-linear",
            fan_in_fan_out=not is_t5,
        )
        model = get_peft_model(model, lora)
    return model, processor, dataset


def _with_adapter(model: PreTrainedModel, adapter: str, recipe: Recipe) -> PeftModel:
    try:
        config, processor = LoraConfig.from_pretrained(adapter), Logic2TextProcessor.from_pretrained(adapter)
    except (OSError, ValueError) as error:
        raise InputError(f"{adapter!r} is not an adapter, such as a LoRA run leaves in {ADAPTER_NAME}/") from error
    made_with = {
        "backbone": config.base_model_name_or_path,
        "lora_rank": config.r,
        "mask": processor.use_structure_mask,
        "input_format": processor.input_format,
        "exact_copy": processor.exact_copy,
    }
    if others := [f"{name}: {value}" for name, value in made_with.items() if value != getattr(recipe, name)]:
        raise InputError(f"{adapter} was trained with other settings. Set {', '.join(others)}.")
    return PeftModel.from_pretrained(model, adapter, is_trainable=True)


def training_arguments(recipe: Recipe) -> Seq2SeqTrainingArguments:
    try:
        return Seq2SeqTrainingArguments(
            output_dir=recipe.output_dir,
            max_steps=recipe.steps,
            per_device_train_batch_size=recipe.batch_size,
            per_device_eval_batch_size=16,
            gradient_accumulation_steps=recipe.gradient_accumulation,
            activation_checkpointing=recipe.gradient_checkpointing,
            optim=recipe.optimizer,
            learning_rate=recipe.learning_rate,
            lr_scheduler_type=recipe.schedule,
            warmup_steps=recipe.warmup,
            bf16=recipe.bf16,
            use_cpu=not torch.accelerator.is_available(),
            ddp_find_unused_parameters=False,
            seed=recipe.seed,
            train_sampling_strategy="sequential",  # CounterfactualDataset shuffles itself
            logging_steps=min(25, recipe.checkpoint_steps),
            eval_strategy="steps",
            eval_steps=min(recipe.checkpoint_steps, recipe.steps),
            save_steps=min(recipe.checkpoint_steps, recipe.steps),
            save_total_limit=2,
            predict_with_generate=True,
            load_best_model_at_end=recipe.keep_best,
            metric_for_best_model="blec_star",
        )
    except ValueError as error:
        raise InputError(str(error)) from error


def blec_star_on(
    records: Sequence[Record], processor: Logic2TextProcessor
) -> Callable[[EvalPrediction], dict[str, float]]:
    """A `compute_metrics` for `Seq2SeqTrainer`."""

    def compute_metrics(output: EvalPrediction) -> dict[str, float]:
        # Several processes pad the last batch with repeats, and the Trainer leaves them in.
        sentences = map(processor.restore, processor.batch_decode(output.predictions[: len(records)]), records)
        pairs = zip(records, sentences, strict=True)
        passed = sum(not blec_star_errors(record["logic_str"], text, record["sent"]) for record, text in pairs)
        return {"blec_star": 100 * passed / len(records)}

    return compute_metrics


def checkpoint_to_resume(recipe: Settings) -> str | None:
    """The last whole checkpoint in the output folder, which must come from this recipe."""
    folder = Path(recipe.output_dir)
    steps = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:  # the Trainer writes this file last, so a kill while saving leaves it missing or cut
            steps[json.loads(state.read_text(encoding="utf-8"))["global_step"]] = str(state.parent)
        except json.JSONDecodeError:
            continue
    if not steps:
        if PartialState().is_main_process:
            folder.mkdir(parents=True, exist_ok=True)
            recipe.save(folder / RECIPE_NAME)
        return None
    before = asdict(recipe.load(folder / RECIPE_NAME))
    changed = [name for name, value in asdict(recipe).items() if value != before[name] and name not in FREE_SETTINGS]
    if changed:
        raise InputError(
            f"{folder} holds a run with another {', '.join(changed)}. Choose a new --output-dir, or resume that run "
            f"with --recipe {folder / RECIPE_NAME}."
        )
    return steps[max(steps)]


def save(model: PreTrainedModel | PeftModel, processor: Logic2TextProcessor, recipe: Recipe) -> PreTrainedModel:
    """Save a full model in the output folder, with any adapter that it was merged from, and return it."""
    folder, is_main = Path(recipe.output_dir), PartialState().is_main_process
    if isinstance(model, PeftModel):
        # Half precision halves the adapter's file, and the scores are those of what is saved.
        halves = {name: weight.detach().half() for name, weight in model.named_parameters() if "lora_" in name}
        model.load_state_dict(halves, strict=False)
        if is_main:
            model.save_pretrained(folder / ADAPTER_NAME, state_dict=halves, save_embedding_layers=False)
        model = model.merge_and_unload()
    model.eval()
    # The Trainer turns the cache off, and fills the generation config with defaults that contradict ours.
    model.config.use_cache = True
    model.generation_config = beam_search_config(model.config, recipe.num_beams, recipe.max_new_tokens)
    if is_main:
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
        for part in (processor, model.config, model.generation_config) if recipe.lora_rank else ():
            part.save_pretrained(folder / ADAPTER_NAME)
    return model


def save_and_report(
    model: PreTrainedModel | PeftModel,
    processor: Logic2TextProcessor,
    test_sets: Mapping[str, Sequence[Mapping[str, Any]]],
    recipe: Recipe,
) -> None:
    """Save a full model with its predictions, report and card in the output folder, and print the report."""
    folder, is_main = Path(recipe.output_dir), PartialState().is_main_process
    model = save(model, processor, recipe)
    writer = Writer(model, processor, recipe.exact)
    predictions = {name: writer.sentences(records) for name, records in test_sets.items()}
    if not is_main:
        return
    lines = [json.dumps({"text": text}, ensure_ascii=False) + "\n" for texts in predictions.values() for text in texts]
    (folder / "predictions.jsonl").write_text("".join(lines), encoding="utf-8")
    report = build_report(test_sets, predictions)
    (folder / "report.json").write_text(json.dumps(report, indent=2), encoding="utf-8")
    table = format_report(report)
    card = f"{model_card(model)}\n## Scores\nPlain beam search; `{RECIPE_NAME}` has the run's settings.\n\n{table}\n"
    (folder / CARD_NAME).write_text(card, encoding="utf-8")
    print(table)
