"""The page asks its own question wherever a reader's message names a flag of the command line."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tablelogic import InputError

_QUOTED = r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_FLAG = re.compile(rf"{_QUOTED}|(?<![\w-])(--[a-z][a-z-]+)")
_ASIDE = re.compile(rf"({_QUOTED})| \(--[a-z-]+\)")
_SENTENCE = re.compile(rf"(?:{_QUOTED}|.)+?(?:[.?](?= [A-Z])|$)", re.DOTALL)


@dataclass(frozen=True)
class Question:
    option: str
    """The reader's keyword that takes the answer."""
    text: str
    flags: tuple[str, ...]
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each answer with its wording. Without any, the answer is typed."""
    kind: type = str

    def parsed(self, answer: str) -> Any:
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
    """Only our questions' options can be set, whatever a visitor sends."""
    return {one.option: one.parsed(answer) for one in questions if (answer := answers.get(one.option))}


def open_questions(
    questions: Iterable[Question], messages: Sequence[str], answers: Mapping[str, str]
) -> list[Question]:
    """Those that the messages raise, and those with an answer, which can still be changed."""
    flags = {flag for message in messages for flag in _FLAG.findall(message)}
    return [one for one in questions if answers.get(one.option) or flags.intersection(one.flags)]


def without_flags(message: str) -> str:
    """The cause stays, and the advice to pass a flag goes. Quoted cells are left as they are."""
    cause, *advice = _SENTENCE.findall(_ASIDE.sub(r"\1", message))
    cause = _FLAG.sub(lambda found: f"the {found[1][2:].replace('-', ' ')}" if found[1] else found[0], cause)
    return cause + "".join(sentence for sentence in advice if not any(_FLAG.findall(sentence)))
