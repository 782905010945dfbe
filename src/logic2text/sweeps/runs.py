"""Trains a sweep's runs and keeps their sentences. A kill loses nothing but the steps since a checkpoint."""

import hashlib
import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from random import Random

import torch
from filelock import FileLock
from transformers import Seq2SeqTrainer

from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.generation.writer import Writer
from logic2text.loading import load_trained
from logic2text.training import Recipe, run
from tablelogic import InputError
from tablelogic.corpora import SPLITS, read_corpus
from tablelogic.counterfactual.edit_mixture import EditMixture, read_shares
from tablelogic.evaluation.predictions import read_predictions
from tablelogic.evaluation.scores import Records, has_references
from tablelogic.records import read_records

EDITED_EXAMPLES = 400
_TRAINED = "trained"


def load_tests(names: Sequence[str], data_dir: str | None) -> dict[str, Records]:
    """A split, a file, or "edit:TYPE" for the test set's records under that edit."""
    edits = {name: next(iter(read_shares(name[5:]))) for name in names if name.lower().startswith("edit:")}
    mixture = EditMixture(read_corpus(*SPLITS["test"], data_dir), dict.fromkeys(edits.values(), 1)) if edits else None
    tests: dict[str, Records] = {}
    for name in names:
        if mixture and name in edits:
            rng = Random(name)
            drawn = (mixture.draw(rng, edits[name]) for _ in range(EDITED_EXAMPLES))
            tests[name] = list({record["logic_str"]: record for record in drawn}.values())
        elif name.lower() in SPLITS:
            tests[name] = read_corpus(*SPLITS[name.lower()], data_dir)
        elif Path(name).is_file():
            tests[name] = read_records(name)
        else:
            raise InputError(f"the test {name!r} is not a file, edit:TYPE, or one of {', '.join(SPLITS)}")
        has_references(tests[name])
    return tests


def sentences_of(recipe: Recipe, records: Records) -> list[str]:
    return read_predictions(_sentences_file(recipe, records))


def is_finished(recipe: Recipe, tests: Mapping[str, Records]) -> bool:
    return all(_sentences_file(recipe, records).exists() for records in tests.values())


def finish_all(recipes: Sequence[Recipe], tests: Mapping[str, Records], jobs: int) -> None:
    if jobs == 1 or not recipes:
        for number, recipe in enumerate(recipes, start=1):
            print(f"Run {number} of {len(recipes)}: {recipe.output_dir}", file=sys.stderr)
            _finish(recipe, tests)
        return
    threads = max(1, torch.get_num_threads() // jobs)
    with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (threads,)) as pool:
        for number, _ in enumerate(pool.map(_finish, recipes, [tests] * len(recipes)), start=1):
            print(f"Finished {number} of {len(recipes)} runs", file=sys.stderr)


def _finish(recipe: Recipe, tests: Mapping[str, Records]) -> None:
    folder = Path(recipe.output_dir)
    folder.mkdir(parents=True, exist_ok=True)
    # Another sweep, or a worker that outlived a killed one, may be at the same run.
    with FileLock(folder / "run.lock"), redirect_stdout(sys.stderr):
        if not (folder / _TRAINED).exists():
            _train(recipe)
            (folder / _TRAINED).touch()
        for checkpoint in folder.glob("checkpoint-*"):
            shutil.rmtree(checkpoint)
        writer = Writer(*load_trained(recipe.output_dir), recipe.exact)
        for records in tests.values():
            if not (file := _sentences_file(recipe, records)).exists():
                partial = file.with_suffix(".partial")
                partial.write_text(json.dumps(writer.sentences(records)), encoding="utf-8")
                partial.replace(file)


def _train(recipe: Recipe) -> None:
    arguments, checkpoint = run.training_arguments(recipe), run.checkpoint_to_resume(recipe)
    train_records, validation_records = run.training_records(recipe)
    model, processor, dataset = run.prepare(recipe, train_records)
    validation = [processor(record) for record in validation_records]
    collator, metrics = DataCollatorWithStructureMask(processor), run.blec_star_on(validation_records, processor)
    trainer = Seq2SeqTrainer(model, arguments, collator, dataset, validation, processor, compute_metrics=metrics)
    trainer.train(resume_from_checkpoint=checkpoint)
    run.save(trainer.model, processor, recipe)


def _sentences_file(recipe: Recipe, records: Records) -> Path:
    """Named by its inputs, so that a test set that changes is generated again."""
    inputs = json.dumps([recipe.exact, *((record.get("topic"), record["logic_str"]) for record in records)])
    return Path(recipe.output_dir, f"sentences-{hashlib.sha256(inputs.encode()).hexdigest()[:12]}.json")
