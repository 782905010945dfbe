"""Short stand-ins for long numbers and names, which a small model would miscopy."""

import re
from collections.abc import Iterable
from itertools import count

from tablelogic.language.forms import Form, texts_of, with_leaves
from tablelogic.language.operators import Kind
from tablelogic.writing.spelling import spaced_freely, spare_names

# Trained models depend on these limits and on the stand-ins: changing one needs a new input format.
_MAX_DIGITS, _MAX_WORDS, _MAX_LETTERS = 4, 3, 24
_NUMBER = re.compile(r"(?<!\d)(?<!\d[.,:])([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(\.\d+)?(?![.,:]?\d)")
_LETTERS = re.compile(r"[^\W\d_]+")


class StandIns:
    """`form` has "21000" for 1234567, "33.1" for 33.98879611 and "Milo" for a long name. Signs and units stay.

    A model that writes "21,000" gets "1,234,567", so it decides on separators without having to place them.
    `context` is other text, which no stand-in may resemble. Given `sentence`, only what that quotes is replaced.
    """

    def __init__(self, form: Form, context: str, sentence: str | None = None) -> None:
        self._in_use = f"{context} {form}".lower().replace(",", "")
        values = texts_of(form.root, Kind.VALUE)
        self._names = {
            value: self._fresh(spare_names()) if value.islower() else self._fresh(spare_names()).title()
            for value in sorted(filter(_is_long_name, values), key=len, reverse=True)
            if sentence is None or re.search(spaced_freely(value), sentence, re.IGNORECASE)
        }
        found = {_plain(one): one for value in values if value not in self._names for one in _NUMBER.finditer(value)}
        said = found if sentence is None else set(map(_plain, _NUMBER.finditer(sentence)))
        self._numbers: dict[str, str] = {}
        self._originals: dict[str, re.Match[str]] = {}
        for number in sorted(found, key=float):  # so that large numbers keep their order
            whole = number.partition(".")[0]
            if len(number.replace(".", "")) > _MAX_DIGITS and number in said:
                spare = map(str, count(21_000, 1_000)) if len(whole) > 3 else (f"{whole}.{n}" for n in count(1))
                self._numbers[number] = self._fresh(spare)
                self._originals[self._numbers[number]] = found[number]
        shown = {value: self._names.get(value) or _NUMBER.sub(self._short, value) for value in values}
        self.form = Form(with_leaves(form.root, Kind.VALUE, shown), form.asserted)

    def hide(self, sentence: str) -> str:
        """Replace the long names and numbers in a reference sentence by their stand-ins."""
        for value, name in self._names.items():
            sentence = re.sub(spaced_freely(value), name, sentence, flags=re.IGNORECASE)
        return _NUMBER.sub(self._short, sentence)

    def reveal(self, sentence: str) -> str:
        """Replace the stand-ins in a model's sentence by what they stand for."""
        sentence = _NUMBER.sub(self._long, sentence)
        values = {name.lower(): value for value, name in self._names.items()}

        def value_of(word: re.Match[str]) -> str:
            value = values.get(word[0].lower(), word[0])
            return value[0].upper() + value[1:] if word[0].istitle() and value.islower() else value

        return _LETTERS.sub(value_of, sentence)

    def _short(self, number: re.Match[str]) -> str:
        if (short := self._numbers.get(_plain(number))) is None:
            return number[0]
        return f"{int(short):,}" if "," in number[0] else short

    def _long(self, number: re.Match[str]) -> str:
        if (original := self._originals.get(_plain(number))) is None:
            return number[0]
        if "," not in number[0]:
            return original[0]
        return re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", original[1].replace(",", "")) + (original[2] or "")

    def _fresh(self, candidates: Iterable[str]) -> str:
        chosen = next(candidate for candidate in candidates if candidate not in self._in_use)
        self._in_use += f" {chosen}"
        return chosen


def _plain(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


def _is_long_name(value: str) -> bool:
    words = _LETTERS.findall(value)
    return len(words) > _MAX_WORDS or sum(map(len, words)) > _MAX_LETTERS
