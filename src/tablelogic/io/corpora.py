"""Where the corpora come from: pinned upstream commits, a local folder, or this package."""

import os
from dataclasses import dataclass
from pathlib import Path

from tablelogic.errors import InputError
from tablelogic.io.records import FIELDS, Record, read_records

DATA_DIR_VARIABLE = "LOGIC2TEXT_DATA_DIR"


@dataclass(frozen=True)
class Corpus:
    url: str
    """Empty for a corpus that ships in the package."""
    files: dict[str, str]
    fields: tuple[str, ...]
    style: str = ""
    """The style of every record, where the form and its caption would suggest another."""


CORPORA = {
    "logic2text": Corpus(
        "https://raw.githubusercontent.com/czyssrs/Logic2Text/b17c931844513f0ff08c8a800fc7968899d69912/dataset",
        {"train": "train.json", "validation": "valid.json", "test": "test.json"},
        (*FIELDS, "action", "interpret", "url"),
    ),
    # LCD's other fields describe the example that it was made from, not its own form.
    "lcd": Corpus(
        "https://raw.githubusercontent.com/liuchengyuan123/L2TviaCounterfactualSamples/"
        "2186290833082de522aa21699d9b701f0663389b/CD/data/original_data",
        {"test": "test.json"},
        (*FIELDS, "url"),
    ),
    "natural": Corpus(
        "",
        {"train": "train.jsonl", "validation": "validation.jsonl"},
        ("id", "topic", "logic_str", "sent", "rows", "units", "kind", "origin", "table", "style"),
        "natural",
    ),
}

SPLITS = {
    **{name: ("logic2text", name) for name in CORPORA["logic2text"].files},
    "lcd": ("lcd", "test"),
    **{f"natural-{name}": ("natural", name) for name in CORPORA["natural"].files},
}
"""A corpus and a split, by the name that commands take."""


def is_split(name: str) -> bool:
    """Return whether a name means a corpus's split. An existing file of that name takes precedence."""
    return name in SPLITS and not Path(name).is_file()


def corpus_file(name: str, split: str, data_dir: str | os.PathLike[str] | None = None) -> Path:
    """Return a split's file: from the package, from `data_dir` or `LOGIC2TEXT_DATA_DIR`, or else downloaded."""
    corpus = CORPORA[name]
    if split not in corpus.files:
        raise InputError(f"{name} has no split {split!r}; it has {', '.join(corpus.files)}")
    file_name = corpus.files[split]
    if not corpus.url:
        return Path(__file__).with_name(name) / file_name
    return local_or_downloaded(f"{name}/{file_name}", f"{corpus.url}/{file_name}", data_dir)


def local_path(relative: str, data_dir: str | os.PathLike[str] | None) -> Path | None:
    folder = data_dir or os.environ.get(DATA_DIR_VARIABLE)
    return Path(folder, relative).expanduser() if folder else None


def local_or_downloaded(relative: str, url: str, data_dir: str | os.PathLike[str] | None) -> Path:
    if path := local_path(relative, data_dir):
        if not path.is_file():
            raise InputError(f"{path} does not exist. Save {url} there, or name another folder.")
        return path
    return downloaded(url, f"as FOLDER/{relative}")


def downloaded(url: str, how_to_save: str) -> Path:
    from datasets import DownloadConfig, DownloadManager

    try:
        # Without an ETag to ask for, a file that is in the cache needs no network.
        return Path(DownloadManager(download_config=DownloadConfig(use_etag=False)).download(url))
    except Exception as error:  # the HTTP client's errors share no base class
        raise InputError(
            f"could not download {url} ({type(error).__name__}). To work from a local folder, save it "
            f"{how_to_save}, then set {DATA_DIR_VARIABLE}=FOLDER or pass FOLDER as the data_dir."
        ) from error


def read_corpus(name: str, split: str, data_dir: str | os.PathLike[str] | None = None) -> list[Record]:
    """Return the records of a corpus's split, with only the fields that the corpus declares."""
    path = corpus_file(name, split, data_dir)  # a downloaded file has no suffix of its own
    records = read_records(path, require=["sent"], suffix=Path(CORPORA[name].files[split]).suffix)
    for record in records:
        for field in record.keys() - set(CORPORA[name].fields):
            del record[field]
        if style := CORPORA[name].style:
            record["style"] = style
    return records
