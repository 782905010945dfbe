"""Tokenize text so that a model can copy any of it: nothing is lost, and a value has the same tokens everywhere."""

import re
import sys
import unicodedata
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from tablelogic import InputError

_ESCAPE = re.compile(r"\[#([1-9][0-9]{0,6})\]")
# T5 has single tokens for "2019." and "5,", so a value that ends a clause would otherwise need other tokens.
_CLOSING_MARK = re.compile(r"(?:(?<=\S)|^)([.,;])(?= |$)")


class VerbatimTokenizer:
    """Write a character that `tokenizer` lacks as its code point: "Peña" becomes "Pe[#241]a"."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._tokenizer = tokenizer
        self._spellings = {" ": " "}

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Return each text's token ids, without special tokens."""
        cut = [_CLOSING_MARK.split(self._escape(text)) for text in texts]
        runs = iter(self._ids([run.rstrip() for parts in cut for run in parts[::2]]))
        return [
            [token for at, part in enumerate(parts) for token in (self._mark(part) if at % 2 else next(runs))]
            for parts in cut
        ]

    def _mark(self, mark: str) -> list[int]:
        token = self._tokenizer.convert_tokens_to_ids(mark)
        return self._ids([mark])[0] if token in (None, self._tokenizer.unk_token_id) else [token]

    def _escape(self, text: str) -> str:
        text = _ESCAPE.sub(r"[#91]#\1]", text)  # text that only looks like an escape
        for character in set(text) - self._spellings.keys():
            spelling = character if self._can_write(character) and not character.isspace() else f"[#{ord(character)}]"
            if not self._can_write(spelling):
                raise InputError(f"the tokenizer can write neither {character!r} nor {spelling}. Use another backbone.")
            self._spellings[character] = spelling
        return "".join(map(self._spellings.__getitem__, text))

    def _can_write(self, text: str) -> bool:
        probe = f"a{text}a"
        return self._tokenizer.decode(self._ids([probe])[0], clean_up_tokenization_spaces=False) == probe

    def _ids(self, texts: list[str]) -> list[list[int]]:
        # "<|endoftext|>" in a cell is text.
        return self._tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]


def unescape(text: str) -> str:
    """Turn code points back into characters. One that is no printable character stays as it is."""

    def character(match: re.Match[str]) -> str:
        point = int(match[1])
        is_printable = point <= sys.maxunicode and unicodedata.category(chr(point)) not in ("Cc", "Cs", "Zl", "Zp")
        return chr(point) if is_printable else match[0]

    return _ESCAPE.sub(character, text)
