"""One visitor's file and what they have said about it. Gradio keeps it for their browser tab alone."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

import gradio as gr

from logic2text_app.panels import Edit, macros
from logic2text_app.questions import Question, open_questions, without_flags
from logic2text_app.uploads import Upload
from tablelogic import InputError
from tablelogic.errors import collected_warnings

T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    upload: Upload
    answers: Mapping[str, str] = field(default_factory=dict)
    corrections: Mapping[str, Any] = field(default_factory=dict)
    about: str = ""

    def answered(self, edit: Edit) -> Self:
        return replace(self, answers={**self.answers, edit.name: edit.value})


def resumed(visit: Visit | None) -> Visit:
    if visit is None:
        raise gr.Error("The server no longer has your file. Drop it again.", print_exception=False)
    return visit


class Attempt(Generic[T]):
    """Runs some work on a visit, and keeps its result or its error, with the readers' notes."""

    def __init__(self, work: Callable[[Visit], T], visit: Visit) -> None:
        self.visit, self._error = visit, ""
        self.result: T | None = None
        with collected_warnings() as self._notes:
            try:
                self.result = work(visit)
            except InputError as error:
                self._error = str(error)
            except UnicodeEncodeError as error:  # JSON can spell half of an emoji, which no page can hold
                half = ascii(error.object[error.start])
                self._error = f"{visit.upload.path.name} has half of a character, {half}. Remove it."

    @property
    def error(self) -> str:
        return self._worded(self._error) if self._error else ""

    def questions(self, candidates: Iterable[Question]) -> list[Question]:
        return open_questions(candidates, [self._error, *self._notes], self.visit.answers)

    def notices(self, questions: Iterable[Question]) -> str:
        notes = list(dict.fromkeys(map(self._worded, self._notes)))
        return macros.notices(self.error, notes, list(questions), self.visit.answers)

    def _worded(self, message: str) -> str:
        return without_flags(self.visit.upload.without_folder(message))
