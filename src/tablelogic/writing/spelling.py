"""Shows a model a record in its training data's spelling, and gives the sentence back in the record's own."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from tablelogic import lexicon
from tablelogic.english.words import PREPOSITIONS, WORD, close_up, set_apart, space_out
from tablelogic.glossary.headers import in_running_text
from tablelogic.language.forms import Form, texts_of, with_leaves
from tablelogic.language.operators import Kind

NATURAL, DATASET = STYLES = ("natural", "dataset")

# A sentence may use these for itself, so their capitals are not spread over it, and a value "A" gets a stand-in.
_COMMON_WORDS = PREPOSITIONS | lexicon.words("writing.common_words")
# Letters that Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ß": "ss", "−": "-"}
)
_NAMES = ("milo", "vera", "bruno", "nora", "hugo", "lena", "otto", "clara")
_JOINERS = re.compile(r"(?<=.)-|[/$+&]")  # the data sets these apart in cells, though not in sentences


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def spaced_freely(text: str) -> str:
    """Return a pattern for the text as whole words, in any spacing: "2008-09" for "2008 - 09", but no "5" in "1.5"."""
    if not (letters := "".join(text.split())):
        return "(?!)"
    # Only between digits does a space change the meaning.
    parts = re.findall(r"\d+(?: \d+)*|\S", " ".join(text.split()))
    body = " ?".join(map(re.escape, parts))
    before = r"(?<![^\W_])(?<!\d[.,:](?=\d))" if letters[0].isalnum() else ""
    return before + body + (r"(?![^\W_])(?!(?<=\d)[.,:]\d)" if letters[-1].isalnum() else "")


def guessed_style(form: Form, caption: str) -> str:
    """Return the dataset's style for a lower-case record with a caption, and the natural style otherwise."""
    texts = [caption, *texts_of(form.root, Kind.VALUE), *texts_of(form.root, Kind.COLUMN)]
    return DATASET if caption and all(text == text.lower() for text in texts) else NATURAL


def spare_names() -> Iterator[str]:
    """Yield short names without end, to stand in for what a model cannot write."""
    return (name + "a" * lap for lap in count() for name in _NAMES)


class Spelling:
    """Converts a record to Logic2Text's spelling, in lower case with punctuation set apart, and a sentence back.

    A word that the model cannot write loses its accents or, failing that, gives way to a name or a number that the
    record does not use. `restore` undoes all this, also for `terms`, which the model is shown beside the form.
    """

    def __init__(
        self,
        form: Form,
        caption: str,
        can_write: Callable[[str], bool],
        style: str | None = None,
        terms: Sequence[str] = (),
    ) -> None:
        self._can_write = can_write
        self._in_use = _plain_letters(" ".join([caption, str(form), *terms]).lower())
        self._stand_ins: dict[str, str] = {}
        self._replaced_whole: dict[str, str] = {}
        taken: set[str] = set()  # the values as the model is shown them, squeezed
        shown: dict[str, str] = {}
        for value in texts_of(form.root, Kind.VALUE):
            text = self.shown(_JOINERS.sub(r" \g<0> ", value))
            if _squeezed(text) in taken or (text in _COMMON_WORDS and text != value):
                text = self._replaced_whole[value] = next(self._fresh(value))
            shown[value] = text
            taken.add(_squeezed(text))
        self.caption = self.shown(caption)
        self.names = names = {name: self.shown(_as_words(name)) for name in texts_of(form.root, Kind.COLUMN)}
        self.form = Form(with_leaves(with_leaves(form.root, Kind.VALUE, shown), Kind.COLUMN, names), form.asserted)

        texts = [*shown, caption]
        self._guess = guessed_style(form, caption)
        self._style = style or self._guess
        others = [(self.caption, caption), *((text, term) for term in terms if (text := self.shown(term)) != term)]
        self._phrases = {text: value for value, text in shown.items()}
        for text, original in [*others, *((text, word) for word, text in self._stand_ins.items())]:
            if text not in _COMMON_WORDS and _squeezed(text) not in taken:
                self._phrases.setdefault(text, original)
        self._phrases.pop("", None)
        # A word of the caption or a value may also turn up alone: "the Cup's final".
        columns_words = {word for name in names for word in WORD.findall(in_running_text(name))}
        self._capitals = {word.lower(): word for text in reversed(texts) for word in WORD.findall(text)}
        self._capitals |= {word.lower(): word for word in sorted(columns_words)}

    def shown(self, text: str) -> str:
        """Return a text as the model is shown it."""
        return " ".join(self._writable(word) for word in set_apart(text).split())

    def shown_sentence(self, sentence: str) -> str:
        """Return a reference sentence as the model should write it."""
        for value, text in self._replaced_whole.items():
            sentence = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", text, sentence)
        return "".join(self._split_at_phrases(self.shown(re.sub(r"\.$", " .", sentence)), lambda phrase: phrase))

    def restore(self, sentence: str) -> str:
        """Return a model's sentence in the record's spelling and, in the natural style, with capitals and spacing."""
        parts = self._split_at_phrases(sentence, self._phrases.__getitem__)
        if self._style == DATASET:
            return "".join(parts) if self._guess == DATASET else space_out("".join(parts))
        parts[::2] = [close_up(WORD.sub(self._capitalised, part)) for part in parts[::2]]
        if parts[-1] == "." and len(parts) > 1 and parts[-2].endswith((".", "!", "?")):
            parts.pop()
        text = "".join(parts)
        # "eBay" may open a sentence as it is.
        keeps_its_start = not parts[0] and len(parts) > 1 and not parts[1].islower()
        return text if keeps_its_start else text[:1].upper() + text[1:]

    def _split_at_phrases(self, sentence: str, spell: Callable[[str], str]) -> list[str]:
        """Split a sentence into its own words and the record's phrases in turn, with `spell` applied to the latter."""
        phrases = sorted(self._phrases, key=len, reverse=True)
        pattern = "|".join(f"({spaced_freely(phrase)})" for phrase in phrases) or "(?!)"
        parts, end = [], 0
        for match in re.finditer(pattern, sentence):
            parts += [sentence[end : match.start()], spell(phrases[(match.lastindex or 1) - 1])]
            end = match.end()
        return [*parts, sentence[end:]]

    def _capitalised(self, word: re.Match[str]) -> str:
        return word[0] if word[0] in _COMMON_WORDS else self._capitals.get(word[0], word[0])

    def _writable(self, word: str) -> str:
        lower = word.lower()
        if self._can_write(lower):
            return lower
        if known := next((text for other, text in self._stand_ins.items() if other.lower() == lower), None):
            return known
        plain = _plain_letters(lower)
        # Where "pena" stands beside "Peña", they must stay apart.
        is_taken = plain in self._stand_ins.values() or plain in _COMMON_WORDS
        self._stand_ins[word] = plain if plain and self._can_write(plain) and not is_taken else next(self._fresh(word))
        return self._stand_ins[word]

    def _fresh(self, word: str) -> Iterator[str]:
        numbers = map(str, count(371, 23))
        for candidate in numbers if any(map(str.isnumeric, word)) else spare_names():
            if candidate not in self._in_use:
                self._in_use += f" {candidate}"
                yield candidate


def _plain_letters(text: str) -> str:
    letters = unicodedata.normalize("NFD", text).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _as_words(column: str) -> str:
    return column if column.islower() and "_" not in column else in_running_text(column) or column
