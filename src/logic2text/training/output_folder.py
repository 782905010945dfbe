"""What a run leaves in its folder, and how it resumes from there."""

import json
import shutil
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from accelerate import PartialState
from accelerate.utils import extract_model_from_parallel
from huggingface_hub import EvalResult
from peft import PeftModel
from transformers import PreTrainedModel, TrainerState
from transformers.trainer import OPTIMIZER_NAME

from logic2text.adapters import merge_adapter
from logic2text.checkpoints import save_config_and_code
from logic2text.generation.exact import beam_search_config
from logic2text.generation.writer import Writer
from logic2text.processing import Logic2TextProcessor
from logic2text.saving import CARD_NAME, model_card
from logic2text.training.recipe import Recipe
from logic2text.training.settings import Settings
from tablelogic import InputError
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.evaluation.scores import METRIC_TITLES
from tablelogic.io.corpora import SPLITS, is_split

T = TypeVar("T")

RECIPE_NAME = "recipe.yaml"
_TRAINED = "trained"
ADAPTER_NAME = "adapter"
# These change neither the weights nor the choice among them, so a run may resume with other values.
FREE_SETTINGS = ("output_dir", "data_dir", "test_file", "gradient_checkpointing", "exact")


def checkpoint_to_resume(recipe: Settings) -> str | None:
    """Record the recipe in its output folder, and find where to resume.

    Args:
        recipe: the run's settings. A run that has begun in the folder must have the same, or fewer steps.

    Returns:
        The last whole checkpoint, or None.
    """
    folder = Path(recipe.output_dir)
    steps = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:  # the Trainer writes this file last, so a kill while saving leaves it missing or cut
            steps[json.loads(state.read_text(encoding="utf-8"))["global_step"]] = str(state.parent)
        except json.JSONDecodeError:
            continue
    record_recipe(recipe, has_begun=bool(steps), may_grow="steps")
    return steps[max(steps)] if steps else None


def record_recipe(recipe: Settings, has_begun: bool, may_grow: str) -> None:
    """Write the recipe into its output folder, and refuse if a run with another recipe has begun there."""
    folder = Path(recipe.output_dir)
    if has_begun:
        now, before = asdict(recipe), asdict(recipe.load(folder / RECIPE_NAME))
        may_differ = (*FREE_SETTINGS, may_grow) if now.get(may_grow, 0) > before.get(may_grow, 0) else FREE_SETTINGS
        if changed := [name for name, value in now.items() if value != before[name] and name not in may_differ]:
            raise InputError(
                f"{folder} holds a run with another {', '.join(changed)}. Choose a new --output-dir, or resume that "
                f"run with --recipe {folder / RECIPE_NAME}."
            )
    PartialState().wait_for_everyone()  # all have read the recipe before one writes it
    if PartialState().is_main_process:
        folder.mkdir(parents=True, exist_ok=True)
        recipe.save(folder / f"{RECIPE_NAME}.partial")
        (folder / f"{RECIPE_NAME}.partial").replace(folder / RECIPE_NAME)


def train_once(recipe: Settings, train: Callable[[], object], kept: Collection[str] = ()) -> None:
    """Call `train` unless it has finished before. Then delete all checkpoints but the `kept` ones' models."""
    folder = Path(recipe.output_dir)
    if not (folder / _TRAINED).exists():
        train()
        (folder / _TRAINED).touch()
    for checkpoint in folder.glob("checkpoint-*"):
        if str(checkpoint) in kept:
            (checkpoint / OPTIMIZER_NAME).unlink(missing_ok=True)
        else:
            shutil.rmtree(checkpoint)


def cached_json(file: Path, make: Callable[[], T]) -> T:
    """Return what a JSON file holds, writing `make()` to it first if it is missing. A kill never leaves half of it."""
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(".partial")
        partial.write_text(json.dumps(make()), encoding="utf-8")
        partial.replace(file)
    return json.loads(file.read_text(encoding="utf-8"))


def restore_if_finished(model: PreTrainedModel | PeftModel, checkpoint: str | None, recipe: Recipe) -> bool:
    """Give the model the weights that its run ended with, if no step is left. The Trainer would take one more.

    Args:
        model: what `prepare` returned.
        checkpoint: what `checkpoint_to_resume` returned.
        recipe: the run's settings.

    Returns:
        Whether the run is finished.
    """
    if not checkpoint:
        return False
    state = TrainerState.load_from_json(Path(checkpoint, "trainer_state.json"))
    if state.global_step < recipe.steps:
        return False
    if recipe.keep_best and state.best_model_checkpoint:
        checkpoint = str(Path(checkpoint).with_name(Path(state.best_model_checkpoint).name))
    if isinstance(model, PeftModel):
        model.load_adapter(checkpoint, model.active_adapter)
    else:
        model.load_state_dict(type(model).from_pretrained(checkpoint).state_dict())
    return True


def save(model: PreTrainedModel | PeftModel, processor: Logic2TextProcessor, recipe: Recipe) -> PreTrainedModel:
    """Save a full model in the output folder, with any adapter that it was merged from, and return it."""
    folder, is_main = Path(recipe.output_dir), PartialState().is_main_process
    model = extract_model_from_parallel(model, keep_fp32_wrapper=False)  # scores are those of the model as it is saved
    if not all(weight.isfinite().all() for weight in model.parameters()):
        raise InputError("training diverged: the weights are not finite, so no model is saved. Lower learning_rate.")
    if isinstance(model, PeftModel):
        # Half precision halves the adapter's file, and the scores are those of what is saved.
        halves = {name: weight.detach().half() for name, weight in model.named_parameters() if "lora_" in name}
        model.load_state_dict(halves, strict=False)
        model.active_peft_config.task_type = None  # `AutoPeftModel` then goes by our class's name, not a stock one
        if is_main:
            model.save_pretrained(folder / ADAPTER_NAME, state_dict=halves, save_embedding_layers=False)
        model = merge_adapter(model.float())
    model.eval()
    # The Trainer turns the cache off, and fills the generation config with defaults that contradict ours.
    model.config.use_cache = True
    model.generation_config = beam_search_config(model.config, recipe.num_beams, recipe.max_new_tokens)
    if is_main:
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
    if is_main and recipe.lora_rank:
        save_config_and_code(model.config, folder / ADAPTER_NAME)
        model.generation_config.save_pretrained(folder / ADAPTER_NAME)
        processor.save_pretrained(folder / ADAPTER_NAME)
    return model


def save_and_report(
    model: PreTrainedModel | PeftModel,
    processor: Logic2TextProcessor,
    test_sets: Mapping[str, Sequence[Mapping[str, Any]]],
    recipe: Recipe,
) -> None:
    """Save a trained model and `report` on it, for a script that runs its own Trainer."""
    report(save(model, processor, recipe), processor, test_sets, recipe)


def report(
    model: PreTrainedModel,
    processor: Logic2TextProcessor,
    test_sets: Mapping[str, Sequence[Mapping[str, Any]]],
    recipe: Recipe,
) -> None:
    """Score a saved model, print the scores, and write its predictions, report and card into the output folder.

    Args:
        model: the model that `fit` returned.
        processor: its processor.
        test_sets: records by the name of their set, as `sets_to_report` gives them.
        recipe: the run's settings.
    """
    folder, is_main = Path(recipe.output_dir), PartialState().is_main_process
    writer = Writer(model, processor, recipe.exact)
    predictions = {name: writer.sentences(records) for name, records in test_sets.items()}
    if not is_main:
        return
    lines = [json.dumps({"text": text}, ensure_ascii=False) + "\n" for texts in predictions.values() for text in texts]
    (folder / "predictions.jsonl").write_text("".join(lines), encoding="utf-8")
    scores = build_report(test_sets, predictions)
    (folder / "report.json").write_text(json.dumps(scores, indent=2), encoding="utf-8")
    table = format_report(scores)
    search = "Beam search, reranked by the evaluator" if processor.reranks else "Plain beam search"
    card = model_card(model, name=folder.resolve().name, eval_results=_eval_results(scores, recipe))
    text = f"{card}\n## Scores\n{search}; `{RECIPE_NAME}` has the run's settings.\n\n{table}\n"
    (folder / CARD_NAME).write_text(text, encoding="utf-8")
    print(table)


def _eval_results(scores: Mapping[str, Any], recipe: Recipe) -> list[EvalResult]:
    """List a report's scores for the card's `model-index`, each under the corpus or file that it is from."""
    own_file = recipe.test_file or (recipe.validation_file if recipe.train_file else None)
    results = []
    for name, result in scores["results"].items():
        source = own_file or name
        dataset, split = SPLITS[source] if not own_file or is_split(source) else (Path(source).stem, name)
        for metric, score in result["system"].items():
            value, title = round(score["score"], 2), METRIC_TITLES[metric]
            results.append(
                EvalResult("table-to-text", dataset, dataset, metric, value, dataset_split=split, metric_name=title)
            )
    return results
