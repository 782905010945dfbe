"""Run SNOWBALL's rounds. Each stage keeps its result in the round's folder, so a killed run goes on where it was."""

import json
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from accelerate import PartialState
from transformers import PreTrainedModel

from logic2text.experiments.classification import run as classification
from logic2text.experiments.classification.classifier import Classifier
from logic2text.experiments.snowball.judging import accuracies, checker_verdicts, format_accuracies, judged_pairs
from logic2text.experiments.snowball.perturbations import perturbed
from logic2text.experiments.snowball.recipe import SnowballRecipe
from logic2text.generation.reranker import AGREE, DIFFER, reranker_input
from logic2text.generation.writer import Writer
from logic2text.loading import load_trained
from logic2text.processing import Logic2TextProcessor
from logic2text.training import run
from logic2text.training.output_folder import cached_json, record_recipe, train_once
from pairaudit.examples import Example
from tablelogic import InputError
from tablelogic.io.records import Record
from tablelogic.writing.context import with_fields

ROUNDS_VERSION = 1

Written = Mapping[str, Any]
"""A `Perturbed`, with the generator's `sentence`."""


def train(recipe: SnowballRecipe) -> None:
    """Run all rounds, and save the last generator and evaluator in the output folder, with their reports."""
    if PartialState().num_processes > 1:
        raise InputError("SNOWBALL runs in one process. Start it with `python`, not with several.")
    real, validation = run.training_records(recipe)
    test_sets = run.sets_to_report(recipe)
    name, test = next(iter(test_sets.items()))
    record_recipe(recipe, has_begun=any(recipe.folder(1).rglob("*.safetensors")), may_grow="rounds")
    pairs = judged_pairs(test, recipe.edits)
    judges = {"checker": accuracies(checker_verdicts(pairs))}
    written: list[Written] = []
    for number in range(1, recipe.rounds + 1):
        print(f"Round {number} of {recipe.rounds}", file=sys.stderr)
        written = _round(recipe, number, real, validation, written)
        evaluator = Classifier.load(recipe.evaluator(number).output_dir)
        labels = evaluator.labels([reranker_input(record, record["sent"]) for record in pairs])
        judges[f"evaluator, round {number}"] = accuracies([label == AGREE for label in labels])
    run.save_and_report(*_system(recipe, recipe.rounds), test_sets, recipe)
    results = {"format_version": ROUNDS_VERSION, "set": name, "pairs": len(pairs), "judges": judges}
    Path(recipe.output_dir, "rounds.json").write_text(json.dumps(results, indent=2), encoding="utf-8")
    print(f"\n{format_accuracies(results)}")


def _round(
    recipe: SnowballRecipe, number: int, real: list[Record], validation: list[Record], earlier: list[Written]
) -> list[Written]:
    """Run one round, and return all generated pairs so far. The first round trains before it generates."""
    generator, evaluator = recipe.generator(number), recipe.evaluator(number)
    if number == 1:
        train_once(generator, partial(run.fit, generator, real, validation))
    written = earlier + cached_json(recipe.folder(number) / "written.json", partial(_write, recipe, number, real))
    if number > 1:
        enlarged = real + [_as_record(one, real) for one in written]
        train_once(generator, partial(run.fit, generator, enlarged, validation))
    train_once(
        evaluator,
        partial(classification.fit, evaluator, evaluator_examples(real, written, evaluator.size, evaluator.seed)),
    )
    return written


def _write(recipe: SnowballRecipe, number: int, real: Sequence[Record]) -> list[Written]:
    forms = perturbed(real, recipe.edits, recipe.perturbed, Random(f"{recipe.seed} {number}"))
    system = _system(recipe, number - 1) if number > 1 else load_trained(recipe.generator(1).output_dir)
    sentences = Writer(*system, recipe.exact).sentences(
        [with_fields(real[one.source], logic_str=one.form) for one in forms]
    )
    # A generator that overlooks the edit repeats the real sentence, which would then be both right and wrong.
    return [
        one._asdict() | {"sentence": sentence}
        for one, sentence in zip(forms, sentences, strict=True)
        if sentence not in ("", real[one.source]["sent"])
    ]


def _as_record(one: Written, real: Sequence[Record]) -> Record:
    return with_fields(real[one["source"]], logic_str=one["form"], sent=one["sentence"])


def evaluator_examples(real: Sequence[Record], written: Sequence[Written], size: int, seed: int) -> list[Example]:
    """Label each real pair and its generated one as agreeing, and their two crossings not. `size` 0 is no limit."""
    if not written:
        raise InputError("the generator wrote no new sentence for any perturbed form. Train it for more steps.")
    examples = []
    for one in Random(seed).sample(written, len(written)):
        both = real[one["source"]], _as_record(one, real)
        examples += [
            Example(reranker_input(form, text["sent"]), AGREE if form is text else DIFFER)
            for form in both
            for text in both
        ]
    return examples[: size or None]


def _system(recipe: SnowballRecipe, number: int) -> tuple[PreTrainedModel, Logic2TextProcessor]:
    model, processor = load_trained(recipe.generator(number).output_dir)
    processor.reranks, processor.reranker_folder = True, Path(recipe.evaluator(number).output_dir)
    return model, processor
