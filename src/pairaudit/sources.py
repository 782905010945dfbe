"""The public sets of the paper: from a local folder or else from upstream."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pairaudit.examples import Cluster, Example
from pairaudit.fields import Columns
from pairaudit.perturbations import TYPES
from pairaudit.user_files import read_clusters, read_examples
from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.io.corpora import downloaded, local_or_downloaded, local_path
from tablelogic.io.objects import read_objects

_GITHUB = "https://raw.githubusercontent.com"
_KAUSHIK = f"{_GITHUB}/acmi-lab/counterfactually-augmented-data/6f232a1d2a11462a30ce08fb4825b734ab30828e/NLI"
_JOSHI = f"{_GITHUB}/joshinh/investigation-cad/bc3e999b125e8cf921854459cb994bb16458ec3e/data"
_HANS = f"{_GITHUB}/tommccoy1/hans/master/heuristics_evaluation_set.txt"
_TITLE = re.compile(r"^(\(.{1,200}?\)|.{1,200}? --) ")
_REVISIONS_IN_A_FILE = 2
_SNLI_TRAINED = ("lexical", "insert", "resemantic")

# The types that the authors' files hold for each part.
TYPED_FILES = {
    "snli-typed": {"train": _SNLI_TRAINED, "dev": _SNLI_TRAINED, "test": TYPES},
    "boolq": {"dev": ("negation", "lexical", "resemantic"), "test": TYPES},
}


class _Unpaired(NamedTuple):
    file: str
    repository: str
    split: str
    config: str | None = None
    url: str | None = None
    """The authors' own TSV file, where the Hub has only a script, which `datasets` refuses to run."""


UNPAIRED = {
    "mnli": _Unpaired("mnli_matched_dev", "nyu-mll/multi_nli", "validation_matched"),
    "hans": _Unpaired("hans_validation", "tommccoy1/hans", "validation", url=_HANS),
    "stress-negation": _Unpaired("stress_negation", "pietrolesci/stress_tests_nli", "negation"),
    "multirc": _Unpaired("multirc_dev", "aps/super_glue", "validation", "multirc"),
    "snli-original": _Unpaired("snli_train", "stanfordnlp/snli", "train"),
    "boolq-original": _Unpaired("boolq_train", "google/boolq", "train"),
    "boolq-original-dev": _Unpaired("boolq_dev", "google/boolq", "validation"),
}


def snli(part: str, data_dir: str | None) -> list[Cluster]:
    """Load each SNLI seed with two revisions of its premise and two of its hypothesis (Kaushik et al. 2020)."""

    def read(folder: str) -> list[Example]:
        name = f"{folder}/{part}.tsv"
        return read_examples(local_or_downloaded(f"cad/snli/{name}", f"{_KAUSHIK}/{name}", data_dir), suffix=".tsv")

    seeds, step = read("original"), _REVISIONS_IN_A_FILE
    revised = [read("revised_premise"), read("revised_hypothesis")]
    for examples in revised:
        if len(examples) != step * len(seeds):
            raise InputError(f"{examples[-1].origin}: expected {step} revisions for each of {len(seeds):,} seeds")
    return [
        Cluster(seed, tuple(example for examples in revised for example in examples[step * at : step * (at + 1)]))
        for at, seed in enumerate(seeds)
    ]


def typed(source: str, part: str, kind: str, data_dir: str | None) -> list[Cluster]:
    """Load the pairs to which Joshi and He gave this type, or the unrevised SNLI examples that they compare with."""
    folder, upstream = ("boolq_by_type", "qa") if source == "boolq" else ("snli_by_type", "nli")
    name = f"{part}_{'seed' if kind == 'seeds' else f'paired_{kind}'}{'_1400' if part == 'train' else ''}.csv"
    path = local_or_downloaded(f"cad/{folder}/{name}", f"{_JOSHI}/dataset_{upstream}_pert_types/{name}", data_dir)
    if kind == "seeds":
        return list(map(Cluster, read_examples(path, suffix=".csv")))
    clusters = read_clusters(path, suffix=".csv")
    return _without_titles(clusters) if source == "boolq" else clusters


def unpaired(name: str, data_dir: str | None) -> list[Cluster]:
    source = UNPAIRED[name]
    relative = f"ood/{source.file}.jsonl"
    rows: Iterator[tuple[str, Any]]
    if (path := local_path(relative, data_dir)) and path.is_file():
        rows = _rows_of(path, ".jsonl")
    elif source.url:
        rows = _rows_of(downloaded(source.url, f"as JSON Lines in FOLDER/{relative}"), ".tsv")
    else:
        rows = _from_the_hub(source, relative)
    try:
        examples = list(_yes_or_no_questions(rows) if name == "multirc" else _labelled(rows))
    except (KeyError, TypeError) as error:
        raise InputError(f"{name} is not laid out as {source.repository} is: it lacks {error}") from None
    clusters = list(map(Cluster, examples))
    return _without_titles(clusters) if name.startswith("boolq") else clusters


def _rows_of(path: Path, suffix: str) -> Iterator[tuple[str, Any]]:
    return ((origin, files.or_raise(row)) for origin, row in read_objects(path, ["gold_label"], None, suffix))


def _without_titles(clusters: list[Cluster]) -> list[Cluster]:
    """Strip passages' titles, which BoolQ's copies write differently, so that their overlap can be seen."""

    def bare(example: Example) -> Example:
        passage, question = example.texts
        return example._replace(texts=(_TITLE.sub("", passage), question))

    return [Cluster(bare(seed), tuple(map(bare, revisions))) for seed, revisions in clusters]


def _from_the_hub(source: _Unpaired, relative: str) -> Iterator[tuple[str, Any]]:
    from datasets import ClassLabel, load_dataset

    try:
        dataset = load_dataset(source.repository, source.config, split=source.split)
    except Exception as error:  # the HTTP client's errors share no base class
        raise InputError(
            f"could not load {source.repository} from the Hub ({type(error).__name__}). Save its {source.split} split "
            f"as JSON Lines in FOLDER/{relative}, and give FOLDER as the data_dir."
        ) from error
    classes = {name: kind.names for name, kind in dataset.features.items() if isinstance(kind, ClassLabel)}
    for number, row in enumerate(dataset, start=1):
        named = {name: names[row[name]] if row[name] >= 0 else "-" for name, names in classes.items()}
        yield f"{source.repository}, row {number}", row | named


def _labelled(rows: Iterator[tuple[str, Any]]) -> Iterator[Example]:
    """Yield the rows as examples, less those that SNLI marks with "-" because its annotators did not agree."""
    columns = None
    for origin, row in rows:
        columns = columns or Columns().resolve(list(row), origin)
        if (label := str(row[columns.label]).lower()) != "-":
            yield Example(tuple(row[name].strip() for name in columns.texts), label, origin)


def _yes_or_no_questions(rows: Iterator[tuple[str, Any]]) -> Iterator[Example]:
    """Yield MultiRC's questions of which exactly one of "yes" and "no" is a right answer."""
    right: dict[tuple[str, str], dict[str, str]] = {}
    for origin, row in rows:
        for passage, question, answer, label in _answers(row):
            if (word := re.sub(r"\W", "", answer.lower())) in ("yes", "no") and str(label).lower() in ("1", "true"):
                right.setdefault((passage, question), {})[word] = origin
    for texts, answers in right.items():
        if len(answers) == 1:
            ((word, origin),) = answers.items()
            yield Example(texts, "true" if word == "yes" else "false", origin)


def _answers(row: Mapping[str, Any]) -> Iterator[tuple[str, str, str, Any]]:
    """Yield a MultiRC row's answers. SuperGLUE's own file nests what the Hub gives as one row for each."""
    if "paragraph" in row:
        yield row["paragraph"], row["question"], row["answer"], row["label"]
        return
    for question in row["passage"]["questions"]:
        for answer in question["answers"]:
            yield row["passage"]["text"], question["question"], answer["text"], answer["label"]
