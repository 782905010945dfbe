"""Output files, written so that a run which fails or is interrupted leaves the old file whole."""

import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import TextIO, cast

from tablelogic.errors import InputError
from tablelogic.io.files import STANDARD_STREAM, Identity, identity, never_reading

_DEVICE_FOLDER = re.compile(r"/dev(/fd)?|/proc/\d+/fd")


def protecting_inputs(outputs: Mapping[str, Path]) -> AbstractContextManager[None]:
    """Refuse at once outputs that cannot be written or are one file and, within the context, inputs that are outputs.

    The keys are what messages call the outputs.
    """
    taken: dict[Identity | Path, str] = {}
    for name, path in outputs.items():
        key: Identity | Path | None = identity(path, sys.stdout)
        if not _is_stream(path):
            target = Path(os.path.realpath(path))
            if target.is_dir() or not target.parent.is_dir():
                raise InputError(f"{name}: {'this is a folder' if target.is_dir() else 'No such file or directory'}")
            if not os.access(target if key else target.parent, os.W_OK):
                raise InputError(f"{name}: you may not write there")
            if (key := key or target) in taken:
                raise InputError(f"{taken[key]} and {name} must be different files, or one would overwrite the other")
        if key:
            taken[key] = name
    return never_reading({key: name for key, name in taken.items() if isinstance(key, tuple)})


@contextmanager
def opened(path: Path | None, worth_keeping: Callable[[], bool] = lambda: False) -> Iterator[TextIO]:
    """Open a file for writing, or standard output for None and `-`. A closed pipe ends the block quietly.

    An existing file changes only when the block succeeds. What a failed block wrote stays if it is `worth_keeping`.
    """
    if path is None or path == STANDARD_STREAM:
        try:
            yield sys.stdout
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail too
    elif _is_stream(path):
        with suppress(BrokenPipeError), _open(path, "a") as stream:
            yield stream
    else:
        target = Path(os.path.realpath(path))
        draft = _draft_for(target) if target.exists() else target
        try:
            with _open(draft, "w") as stream:
                yield stream
        except BaseException:
            if worth_keeping():
                warnings.warn(f"The run did not finish. What it wrote is in {draft}.", stacklevel=1)
            else:
                draft.unlink(missing_ok=True)
            raise
        if draft != target:
            _put_in_place(draft, target)


def _is_stream(path: Path) -> bool:
    """Return whether this is a pipe, a device, or a name such as /dev/stdout, which may lead to a regular file."""
    if path == STANDARD_STREAM or _DEVICE_FOLDER.fullmatch(os.path.realpath(path.parent)):
        return path == STANDARD_STREAM or (path.exists() and not path.is_dir())
    return path.exists() and not path.is_file() and not path.is_dir()


def _open(path: Path, mode: str) -> TextIO:
    return cast(TextIO, path.open(mode, encoding="utf-8", errors="replace"))


def _draft_for(target: Path) -> Path:
    folder = target.parent if os.access(target.parent, os.W_OK) else None
    descriptor, name = tempfile.mkstemp(".partial", f"{target.name[:40]}.", folder)
    os.close(descriptor)
    return Path(name)


def _put_in_place(draft: Path, target: Path) -> None:
    """Replace the target by an atomic rename or, where that would lose its hard links or its owner, by copying."""
    ties = attrgetter("st_nlink", "st_uid", "st_gid", "st_dev")
    if draft.parent == target.parent and ties(draft.stat()) == ties(target.stat()):
        shutil.copymode(target, draft)
        draft.replace(target)
    else:
        shutil.copyfile(draft, target)
        draft.unlink()
