"""Train a sequence classifier on the stock Trainer."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    EvalPrediction,
    PreTrainedTokenizerBase,
    Trainer,
    TrainingArguments,
    set_seed,
)

from logic2text.checkpoints import tokenizer_options
from logic2text.experiments.classification.classifier import BATCH_SIZE, encode
from logic2text.experiments.classification.recipe import ClassifierRecipe
from logic2text.training.run import checkpoint_to_resume, common_arguments
from pairaudit.examples import Example
from pairaudit.scores import require_known_labels
from tablelogic import InputError


def fit(recipe: ClassifierRecipe, examples: Sequence[Example], validation: Sequence[Example] = ()) -> None:
    """Train a classifier, and save it with its tokenizer in the output folder."""
    labels = sorted({example.label for example in examples})
    require_known_labels(validation, labels, coarser=False)
    numbers = {label: number for number, label in enumerate(labels)}
    set_seed(recipe.seed)
    model, tokenizer = _load_backbone(recipe, numbers)

    def encoded(chosen: Sequence[Example]) -> list[dict[str, Any]]:
        return [encode(one.texts, tokenizer, recipe.max_length) | {"labels": numbers[one.label]} for one in chosen]

    def accuracy(output: EvalPrediction) -> dict[str, float]:
        return {"accuracy": 100 * float((output.predictions.argmax(-1) == output.label_ids).mean())}

    arguments = TrainingArguments(
        **common_arguments(recipe),
        num_train_epochs=recipe.epochs,
        per_device_eval_batch_size=BATCH_SIZE,
        train_sampling_strategy="group_by_length",
        logging_strategy="epoch",
        eval_strategy="epoch" if validation else "no",
        save_strategy="epoch",
        save_total_limit=2,
        load_best_model_at_end=bool(validation),
        metric_for_best_model="accuracy" if validation else None,
    )
    trainer = Trainer(
        model=model,
        args=arguments,
        processing_class=tokenizer,
        train_dataset=encoded(examples),
        eval_dataset=encoded(validation) or None,
        compute_metrics=accuracy,
        # Encoder-decoder classifiers return more than their logits.
        preprocess_logits_for_metrics=lambda output, _: output[0] if isinstance(output, tuple) else output,
    )
    trainer.train(resume_from_checkpoint=checkpoint_to_resume(recipe))
    trainer.save_model()


def _load_backbone(recipe: ClassifierRecipe, numbers: dict[str, int]) -> tuple[Any, PreTrainedTokenizerBase]:
    try:
        tokenizer = AutoTokenizer.from_pretrained(recipe.backbone, **tokenizer_options(recipe.backbone))
        config = AutoConfig.from_pretrained(recipe.backbone)
        if tokenizer.pad_token is None:  # as in GPT-2
            tokenizer.pad_token = tokenizer.eos_token
        names = dict(enumerate(numbers))
        config.update({"id2label": names, "label2id": numbers, "pad_token_id": tokenizer.pad_token_id})
        # A head for another number of labels starts afresh.
        model = AutoModelForSequenceClassification.from_pretrained(
            recipe.backbone, config=config, ignore_mismatched_sizes=True, use_safetensors=True, dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        raise InputError(f"the backbone {recipe.backbone!r} cannot be opened as a classifier: {error}") from error
    model.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
    for module in () if recipe.dropout else model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    return model, tokenizer
