"""Trains a sequence classifier on the stock Trainer, and labels examples with it."""

from collections.abc import Sequence
from typing import Any

import torch
from tqdm.auto import tqdm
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
from logic2text.classification.recipe import ClassifierRecipe
from logic2text.training.run import checkpoint_to_resume, common_arguments, uses_bf16
from pairaudit.examples import Example
from pairaudit.scores import require_known_labels
from tablelogic import InputError

_BATCH_SIZE = 32


def train(recipe: ClassifierRecipe) -> None:
    """Leaves the model and its tokenizer in the output folder."""
    examples, validation = recipe.examples()
    labels = sorted({example.label for example in examples})
    require_known_labels(validation, labels, coarser=False)
    numbers = {label: number for number, label in enumerate(labels)}
    set_seed(recipe.seed)
    model, tokenizer = _load_backbone(recipe, numbers)

    def encoded(chosen: Sequence[Example]) -> list[dict[str, Any]]:
        return [_encode(one, tokenizer, recipe) | {"labels": numbers[one.label]} for one in chosen]

    def accuracy(output: EvalPrediction) -> dict[str, float]:
        return {"accuracy": 100 * float((output.predictions.argmax(-1) == output.label_ids).mean())}

    arguments = TrainingArguments(
        **common_arguments(recipe),
        num_train_epochs=recipe.epochs,
        per_device_eval_batch_size=_BATCH_SIZE,
        train_sampling_strategy="group_by_length",
        logging_strategy="epoch",
        eval_strategy="epoch" if validation else "no",
        save_strategy="epoch",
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


class Classifier:
    """A finished run."""

    def __init__(self, recipe: ClassifierRecipe) -> None:
        self._recipe, self._tokenizer = recipe, AutoTokenizer.from_pretrained(recipe.output_dir)
        model = AutoModelForSequenceClassification.from_pretrained(recipe.output_dir)
        self._model = model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()

    @torch.inference_mode()
    def labels(self, examples: Sequence[Example]) -> list[str]:
        features = [_encode(example, self._tokenizer, self._recipe) for example in examples]
        order = sorted(range(len(features)), key=lambda index: len(features[index]["input_ids"]))
        found: dict[int, int] = {}
        for start in tqdm(range(0, len(order), _BATCH_SIZE), "Labelling", unit="batch"):
            indices = order[start : start + _BATCH_SIZE]
            batch = self._tokenizer.pad([features[index] for index in indices], return_tensors="pt")
            with torch.autocast(self._model.device.type, torch.bfloat16, enabled=uses_bf16(self._recipe)):
                logits = self._model(**batch.to(self._model.device)).logits
            found |= zip(indices, logits.argmax(-1).tolist(), strict=True)
        return [self._model.config.id2label[found[index]] for index in range(len(features))]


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


def _encode(example: Example, tokenizer: PreTrainedTokenizerBase, recipe: ClassifierRecipe) -> dict[str, Any]:
    limit = min(recipe.max_length, tokenizer.model_max_length)
    return dict(tokenizer(*example.texts, truncation=True, max_length=limit, split_special_tokens=True))
