"""Train a model by a recipe on the stock Trainer. `fit` runs the steps, which a script of your own may call too."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import EvalPrediction, PreTrainedModel, Seq2SeqTrainer, Seq2SeqTrainingArguments

from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.loading import emulates_bf16
from logic2text.processing import Logic2TextProcessor
from logic2text.training.limited_vocabulary import LimitedVocabularyCallback
from logic2text.training.output_folder import checkpoint_to_resume, report, restore_if_finished, save, save_and_report
from logic2text.training.preparation import prepare, sets_to_report, training_records
from logic2text.training.recipe import Recipe
from tablelogic import InputError
from tablelogic.blec import blec_star_errors
from tablelogic.io.records import Record

__all__ = [
    "blec_star_on",
    "checkpoint_to_resume",
    "fit",
    "prepare",
    "report",
    "restore_if_finished",
    "save_and_report",
    "sets_to_report",
    "training_arguments",
    "training_records",
]


def uses_bf16(recipe: Any) -> bool:
    if recipe.bf16 and emulates_bf16():
        warnings.warn("This GPU only emulates bfloat16, so the run is in float32.", stacklevel=2)
        return False
    return recipe.bf16


def common_arguments(recipe: Any) -> dict[str, Any]:
    """Return the Trainer's arguments that a generator's recipe and a classifier's have in common."""
    same = {name: getattr(recipe, name) for name in ("output_dir", "seed", "learning_rate")} | {
        "bf16": uses_bf16(recipe)
    }
    renamed = {"per_device_train_batch_size": recipe.batch_size, "warmup_steps": recipe.warmup}
    return same | renamed | {"use_cpu": not torch.accelerator.is_available()}


def training_arguments(recipe: Recipe) -> Seq2SeqTrainingArguments:
    """Return the arguments of `Seq2SeqTrainer` for a recipe."""
    try:
        return Seq2SeqTrainingArguments(
            **common_arguments(recipe),
            max_steps=recipe.steps,
            per_device_eval_batch_size=16,
            gradient_accumulation_steps=recipe.gradient_accumulation,
            activation_checkpointing=recipe.gradient_checkpointing,
            optim=recipe.optimizer,
            # A polynomial schedule is linear by default, and has an end of its own.
            lr_scheduler_type="polynomial" if recipe.final_learning_rate else recipe.schedule,
            lr_scheduler_kwargs={"lr_end": recipe.final_learning_rate} if recipe.final_learning_rate else {},
            ddp_find_unused_parameters=False,
            train_sampling_strategy="sequential",  # CounterfactualDataset shuffles itself
            logging_steps=min(25, recipe.checkpoint_steps),
            eval_strategy="no" if recipe.lean else "steps",  # the Trainer generates outside mixed precision
            eval_steps=min(recipe.checkpoint_steps, recipe.steps),
            save_steps=min(recipe.checkpoint_steps, recipe.steps),
            save_total_limit=None if recipe.keep_checkpoints else 2,
            predict_with_generate=True,
            load_best_model_at_end=recipe.keep_best,
            metric_for_best_model="blec_star",
        )
    except ValueError as error:
        raise InputError(str(error)) from error


def blec_star_on(
    records: Sequence[Record], processor: Logic2TextProcessor
) -> Callable[[EvalPrediction], dict[str, float]]:
    """Build a `compute_metrics` for `Seq2SeqTrainer`.

    Args:
        records: the validation records, in the order of the Trainer's `eval_dataset`.
        processor: decodes the predictions.

    Returns:
        A function that gives `blec_star`, from 0 to 100.
    """

    def compute_metrics(output: EvalPrediction) -> dict[str, float]:
        # Several processes pad the last batch with repeats, and the Trainer leaves them in.
        sentences = map(processor.restore, processor.batch_decode(output.predictions[: len(records)]), records)
        pairs = zip(records, sentences, strict=True)
        passed = sum(not blec_star_errors(record["logic_str"], text, record["sent"]) for record, text in pairs)
        return {"blec_star": 100 * passed / len(records)}

    return compute_metrics


def fit(
    recipe: Recipe, train_records: Sequence[Record], validation_records: Sequence[Record]
) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    """Train a model, resuming from any checkpoint in the recipe's output folder, and save it there.

    Args:
        recipe: the run's settings.
        train_records: records with `logic_str` and `sent`.
        validation_records: the records that choose the best checkpoint.

    Returns:
        The model as it is saved, with any adapter merged in, and its processor.

    Example:
        >>> records = [{"logic_str": "only { all_rows }", "sent": "there is one row ."}]
        >>> recipe = Recipe(backbone="google-t5/t5-small", ratio=0, steps=1, max_new_tokens=4, output_dir="one-step")
        >>> model, processor = fit(recipe, records, records)  # doctest: +ELLIPSIS
        {...}
    """
    arguments, checkpoint = training_arguments(recipe), checkpoint_to_resume(recipe)
    model, processor, dataset = prepare(recipe, train_records)
    trainer = Seq2SeqTrainer(
        model=model,
        args=arguments,
        processing_class=processor,
        data_collator=DataCollatorWithStructureMask(processor),
        train_dataset=dataset,
        eval_dataset=[processor(record) for record in validation_records],
        compute_metrics=blec_star_on(validation_records, processor),
        callbacks=[LimitedVocabularyCallback(processor.output_vocabulary)] if processor.output_vocabulary else [],
    )
    if not restore_if_finished(model, checkpoint, recipe):
        trainer.train(resume_from_checkpoint=checkpoint)
    return save(trainer.model, processor, recipe), processor
