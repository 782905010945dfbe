"""`datasets` builders for Logic2Text, LCD and the natural corpus, and users' own records as datasets."""

import argparse
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import datasets
from huggingface_hub import DatasetCard

from tablelogic import InputError
from tablelogic.io.corpora import CORPORA, corpus_file, read_corpus
from tablelogic.io.records import FIELDS, FieldNames, read_records, require_single_references

PathLike = str | os.PathLike[str]


@dataclass
class CorpusConfig(datasets.BuilderConfig):
    digest: str = ""


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """Read a corpus from `data_dir`, from `LOGIC2TEXT_DATA_DIR`, or from its pinned upstream commit."""

    BUILDER_CONFIG_CLASS = CorpusConfig
    # The cache is keyed by this, not by the code: raise it whenever the rows change.
    VERSION = datasets.Version("1.0.0")
    corpus: ClassVar[str]

    def __init__(self, data_dir: PathLike | None = None, **kwargs: Any) -> None:
        self._source = data_dir
        # The files' content is part of the key too, so that an edited local copy is read again.
        digest = hashlib.sha256()
        for split in CORPORA[self.corpus].files:
            digest.update(corpus_file(self.corpus, split, data_dir).read_bytes())
        super().__init__(**{"dataset_name": self.corpus, **kwargs, "digest": digest.hexdigest()[:16]})
        self.info.builder_name = (
            self.corpus
        )  # the Trainer's card names the dataset by this, by default the module's name

    def _info(self) -> datasets.DatasetInfo:
        corpus, text = CORPORA[self.corpus], datasets.Value("string")
        others = {
            "table_header": datasets.List(text),
            "table_cont": datasets.List(datasets.List(text)),
            "id": datasets.Value("int32"),
            "units": datasets.Json(),
        }
        features = datasets.Features({name: others.get(name, text) for name in corpus.fields})
        return datasets.DatasetInfo(description=self.__doc__, features=features, homepage=corpus.url)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split in CORPORA[self.corpus].files]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        for index, record in enumerate(read_corpus(self.corpus, split, self._source)):
            yield index, {name: record.get(name) for name in CORPORA[self.corpus].fields}

    def write_hub_folder(self, folder: PathLike, card_path: PathLike) -> None:
        """Write Parquet files and a card that lists them, which stock `datasets.load_dataset` opens."""
        self.download_and_prepare()
        data_files = []
        for split, dataset in self.as_dataset().items():
            path = Path(folder, "data", f"{split}.parquet")
            path.parent.mkdir(parents=True, exist_ok=True)
            dataset.to_parquet(path)
            data_files.append({"split": str(split), "path": f"data/{path.name}"})
        card = DatasetCard.load(Path(card_path))
        card.data.pop("dataset_info", None)  # it describes upstream's files
        card.data["configs"] = [{"config_name": "default", "data_files": data_files}]
        card.save(Path(folder, "README.md"))

    @classmethod
    def main(cls, card_path: PathLike) -> None:
        """Run the command line of a script in `dataset_scripts/`."""
        parser = argparse.ArgumentParser(description=cls.__doc__)
        parser.add_argument("folder", help="where to write the Parquet files and the card")
        parser.add_argument("--data-dir", help="a local copy (default: $LOGIC2TEXT_DATA_DIR, else download)")
        options = parser.parse_args()
        try:
            cls(options.data_dir).write_hub_folder(options.folder, card_path)
        except (InputError, OSError) as error:
            parser.exit(2, f"error: {error}\n")


class Logic2TextBuilder(CorpusBuilder):
    """Logic2Text (Chen et al. 2020): logical forms over Wikipedia tables, each with a sentence."""

    corpus = "logic2text"


class LcdBuilder(CorpusBuilder):
    """LCD (Liu et al. 2022): counterfactual forms that pair operators with columns they rarely meet."""

    corpus = "lcd"


class NaturalBuilder(CorpusBuilder):
    """Model-written, model-checked sentences for true forms over real tables. They ship in the package."""

    corpus = "natural"


def load_dataset(
    path: PathLike | Mapping[str, PathLike],
    split: str | None = None,
    *,
    data_dir: PathLike | None = None,
    cache_dir: PathLike | None = None,
    encoding: str | None = None,
    fields: FieldNames | None = None,
) -> datasets.DatasetDict | datasets.Dataset:
    """Load "logic2text", "lcd", "natural", or your own records.

    Args:
        path: a corpus's name; a JSON, JSON Lines or CSV file, which becomes the split "train"; or files by split.
        split: the one split to return.
        data_dir: a folder with `logic2text/` and `lcd/`. Without it or `LOGIC2TEXT_DATA_DIR`, they are downloaded.
        cache_dir: where `datasets` keeps a corpus that it has prepared.
        encoding: of your own files, if not UTF-8.
        fields: what your own files call our fields, as in `{"logic_str": "form", "sent": "reference"}`.

    Returns:
        A `DatasetDict`, or the `Dataset` of `split`.

    Example:
        >>> load_dataset("natural", "validation")[0]["style"]
        'natural'
    """
    for builder_class in (Logic2TextBuilder, LcdBuilder, NaturalBuilder):
        if path == builder_class.corpus:
            builder = builder_class(data_dir, cache_dir=cache_dir and str(cache_dir))
            builder.download_and_prepare()
            return builder.as_dataset(split)
    if not isinstance(path, Mapping):
        if not Path(path).suffix:
            raise InputError(f"{str(path)!r} is not one of {', '.join(CORPORA)}, or a .json, .jsonl or .csv file")
        path = {"train": path}
    loaded = datasets.DatasetDict({name: _own_dataset(file, encoding, fields) for name, file in path.items()})
    if split is not None and split not in loaded:
        raise InputError(f"there is no split {split!r}, only {', '.join(loaded)}")
    return loaded if split is None else loaded[split]


def _own_dataset(file: PathLike, encoding: str | None, fields: FieldNames | None) -> datasets.Dataset:
    records = read_records(file, encoding=encoding, fields=fields)
    require_single_references(records)
    columns = {}
    for name in dict.fromkeys(name for record in records for name in record):
        values = [record.get(name) for record in records]
        # Arrow cannot hold a field of mixed types, such as upstream's `logic` trees, so those become JSON text.
        kinds = {type(value) for value in values if value is not None}
        plain = name in FIELDS or (len(kinds) <= 1 and not kinds & {dict, list})
        columns[name] = values if plain else [json.dumps(value, ensure_ascii=False) for value in values]
    return datasets.Dataset.from_dict(columns)
