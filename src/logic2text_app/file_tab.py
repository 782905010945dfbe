"""What the tabs that read files share: drop zones, examples, questions about a file, and the readers' messages."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from logic2text_app.components import Reply, build_tab, macros_of
from logic2text_app.inputs import Edit, Inputs, Request
from logic2text_app.messages import for_visitors
from logic2text_app.questions import Question
from logic2text_app.uploads import MAX_BYTES, ChosenFile
from tablelogic import InputError
from tablelogic.errors import collected_warnings, warn

macros = macros_of("file_tab")
_ONE_AT_A_TIME = Lock()  # bounds the memory that visitors' files take


@dataclass
class Job:
    """One request to a tab: its inputs and files, and the parts of the answer as the tab's work fills them in."""

    inputs: Inputs
    edits: Sequence[Edit] = ()
    paths: dict[str, Path] = field(default_factory=dict)
    questions: dict[str, list[Question]] = field(default_factory=dict)
    html: str = ""
    downloads: dict[str, str] = field(default_factory=dict)

    def answers(self, zone: str) -> dict[str, str]:
        return self.inputs.answers.get(zone, {})

    @contextmanager
    def asking(self, zone: str, candidates: Iterable[Question]) -> Iterator[None]:
        """Put to the visitor the questions that the block's error or warnings raise, and those already answered."""
        errors = []
        try:
            with collected_warnings() as notes:
                yield
        except InputError as error:
            errors.append(str(error))
            raise
        finally:
            asked = self.questions.setdefault(zone, [])
            for question in candidates:
                is_open = self.answers(zone).get(question.option) or question.is_raised_by([*errors, *notes])
                if is_open and all(one.option != question.option for one in asked):
                    asked.append(question)
            for note in notes:
                warn(note)


@dataclass(frozen=True)
class FileTab:
    """A tab that shows what `work` makes of the files in its drop zones.

    Attributes:
        zones: Each drop zone's label. The first is needed, and the others are optional.
        examples: The names of the example files. The tab opens on the first.
        work: Fills in a job. If it raises `InputError`, the page shows the message with whatever is filled in.
    """

    elem_id: str
    introduction: str
    zones: Mapping[str, str]
    suffixes: Sequence[str]
    examples: Sequence[str]
    work: Callable[[Job], None]

    def build(self, after_answer: Callable[[], None] = lambda: None) -> None:
        def answer(data: Any) -> Reply:
            reply = self.answer(Request.model_validate(data))
            after_answer()
            return reply

        html = macros.tab(self, self._render(Job(Inputs())), MAX_BYTES)
        build_tab(self.elem_id, html, "file_tab", {"files": answer})

    def answer(self, request: Request) -> Reply:
        """Return the tab's HTML, its downloads, the inputs that they belong to, and the uploads that are gone."""
        job, error = Job(request.updated_inputs(), request.edits), ""
        with _ONE_AT_A_TIME, TemporaryDirectory(prefix="logic2text-") as folder, collected_warnings() as notes:
            try:
                for zone in self.zones:
                    if file := job.inputs.files.get(zone):
                        job.paths[zone] = self._copy(file, Path(folder, zone))
                if next(iter(self.zones)) in job.paths:
                    self.work(job)
                elif job.paths:
                    warn("The other table is still missing.")
                for text in job.downloads.values():
                    text.encode()
            except InputError as failure:
                error = str(failure)
            except UnicodeEncodeError as failure:  # JSON can spell half of an emoji, which no page can hold
                error = f"The file has half of a character, {failure.object[failure.start]!a}. Remove it."
                job.html, job.downloads = "", {}

        def worded(message: str) -> str:
            for path in job.paths.values():
                message = message.replace(f"{path.parent}{os.sep}", "")
            return for_visitors(message)

        return {
            "html": self._render(job, error and worded(error), list(dict.fromkeys(map(worded, notes)))),
            "downloads": job.downloads,
            "inputs": job.inputs.model_dump(exclude_defaults=True),
            "missing": [file.path for file in job.inputs.files.values() if file.locate() is None],
        }

    def _copy(self, file: ChosenFile, folder: Path) -> Path:
        folder.mkdir()
        return file.copy_into(folder, self.suffixes)

    def _render(self, job: Job, error: str = "", notes: Sequence[str] = ()) -> str:
        return macros.content(self, job, error, notes, MAX_BYTES >> 20)
