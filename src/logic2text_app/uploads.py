"""Finds a visitor's upload or an example, and copies it under a name that can mean nothing but that file."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from tablelogic import InputError
from tablelogic.english.words import listed

MAX_BYTES = 20 * 2**20
SECONDS_KEPT, SECONDS_BETWEEN_SWEEPS = 3600, 600
FOLDER_VARIABLE = "GRADIO_TEMP_DIR"
_LONGEST_STEM = 60
# A wheel carries the examples inside the package; a checkout has them at its top.
_FOLDER = next(filter(Path.is_dir, (Path(__file__).parent / "examples", Path(__file__).parents[2] / "examples")))
TABLE_EXAMPLES = {path.name: path for path in sorted(_FOLDER.glob("tables/*.csv"))}
PAIR_EXAMPLES = {"pairs.csv": _FOLDER / "sample" / "pairs.csv"}


class ChosenFile(BaseModel):
    """What the browser says of a file. `path` is where Gradio put the upload."""

    name: str
    path: str = ""
    size: int = 0
    is_example: bool = False

    def locate(self) -> Path | None:
        """Return the example or the upload. A path outside the folder of uploads counts as missing."""
        if self.is_example:
            return (TABLE_EXAMPLES | PAIR_EXAMPLES).get(self.name)
        path = Path(self.path).resolve()
        return path if path.is_relative_to(Path(os.environ[FOLDER_VARIABLE]).resolve()) and path.is_file() else None

    def copy_into(self, folder: Path, suffixes: Sequence[str]) -> Path:
        """Copy the file under a plain version of its name, which is kept since it tells what the rows are."""
        name = Path(self.name)
        if name.suffix.lower() not in suffixes:  # a database, for one, could name the server's files in a view
            raise InputError(f"{self.name}: the page reads {listed(suffixes)} files. Save it as one of these.")
        if self.size > MAX_BYTES:
            raise InputError(f"{self.name} has over {MAX_BYTES >> 20} MB. The logic2text command reads larger files.")
        if (source := self.locate()) is None:
            raise InputError(f"The server no longer has {self.name}. Drop it here again. Your corrections are kept.")
        if not self.is_example:
            source.touch()  # Gradio deletes an upload by its age
        stem = re.sub(r"[^\w ()-]+", " ", name.stem)[:_LONGEST_STEM].strip() or "file"
        return Path(shutil.copyfile(source, folder / (stem + name.suffix.lower())))
