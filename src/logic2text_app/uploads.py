"""A visitor's file, under a name that can mean nothing but that file, and the examples."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gradio as gr

from tablelogic import InputError
from tablelogic.english.words import listed

MAX_BYTES = 20 * 2**20
_LONGEST_STEM = 60
# A wheel carries the examples inside the package; a checkout has them at its top.
EXAMPLES = next(filter(Path.is_dir, (Path(__file__).parent / "examples", Path(__file__).parents[2] / "examples")))


class Upload:
    """A private copy, which is deleted with this object. Its name stays readable, since it tells what the rows are."""

    def __init__(self, source: str | Path, suffixes: Sequence[str]) -> None:
        source = Path(source)
        if source.suffix.lower() not in suffixes:  # a database, for one, could name the server's files in a view
            raise InputError(f"{source.name}: the page reads {listed(suffixes)} files. Save it as one of these.")
        self._folder = TemporaryDirectory(prefix="logic2text-")
        stem = re.sub(r"[^\w ()-]+", " ", source.stem)[:_LONGEST_STEM].strip() or "file"
        self.path = Path(shutil.copyfile(source, Path(self._folder.name, stem + source.suffix.lower())))

    def without_folder(self, message: str) -> str:
        return message.replace(self._folder.name + os.sep, "")


def drop_zone(what: str, suffixes: Sequence[str], elem_id: str) -> gr.File:
    label = f"{what}: {', '.join(suffixes)}, up to {MAX_BYTES >> 20} MB"
    return gr.File(label=label, elem_id=elem_id, elem_classes="drop-zone", scale=3, min_width=300)


def on_drop(zone: gr.File, work: Callable[[str], Any], **options: Any) -> None:
    """Then empties the zone, which takes no other file while it shows one."""
    zone.upload(work, zone, **options).then(None, outputs=zone, js="() => null")
