"""The page asks its own question wherever a reader's message names a flag of the command line."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from logic2text_app.messages import flags_in
from tablelogic import InputError


@dataclass(frozen=True)
class Question:
    """A question about a file.

    Attributes:
        option: The reader's keyword that takes the answer.
        flags: The flags of the command line that ask the same.
        choices: Each answer with its wording. Without any, the answer is typed.
        kind: The type of the keyword's value.
    """

    option: str
    text: str
    flags: tuple[str, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)
    kind: type = str

    def is_raised_by(self, messages: Iterable[str]) -> bool:
        return any(flag in self.flags for message in messages for flag in flags_in(message))

    def parse(self, answer: str) -> Any:
        if self.kind is list:
            return [part.strip() for part in answer.split(",") if part.strip()]
        if self.kind is int and not (answer.isdecimal() and len(answer) < 9):
            raise InputError(f"{self.text} Answer with a whole number, not {answer!r}.")
        return self.kind(answer)


ENCODING = Question(
    "encoding",
    "How was the file saved?",
    ("--encoding",),
    {
        "cp1252": "Western European, as Excel on Windows saves CSV (Windows-1252)",
        "utf-16": "Excel's “Unicode Text” (UTF-16)",
        "mac-roman": "Western European, on an older Mac (Mac Roman)",
        "cp1250": "Central European (Windows-1250)",
        "cp1251": "Cyrillic (Windows-1251)",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Simplified Chinese (GB 18030)",
        "cp950": "Traditional Chinese (Big5)",
        "cp949": "Korean (Windows-949)",
    },
)


def options_from(questions: Iterable[Question], answers: Mapping[str, str]) -> dict[str, Any]:
    """Return the answers as a reader's keywords. Only these questions' options can be set, whatever a visitor sends."""
    return {one.option: one.parse(answer) for one in questions if (answer := answers.get(one.option))}
