"""Encode records as words for the pointer-generator, with temporary ids for an input's unknown words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from logic2text.processing import Logic2TextProcessor
from tablelogic.language.forms import Piece

_SPECIAL = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
# One for each place of the longest input, so that they never run out.
TEMPORARY = tuple(f"<copy{number}>" for number in range(512))
_RESERVED = frozenset([*_SPECIAL.values(), *TEMPORARY])


class PointerProcessor(Logic2TextProcessor):
    """Encode an input's unknown words as `<copy0>`, `<copy1>` and so on. `restore` puts them back."""

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]], min_count: int, **settings: Any) -> Self:
        """Build a processor from the words that `min_count` records have. Rarer ones teach the model to copy."""
        blank, counts = cls._from_words([], settings), Counter[str]()
        for record in records:
            pieces, sentence = Logic2TextProcessor._model_texts(blank, record, record["sent"], to_learn=True)
            counts.update({*_words(pieces), *sentence.split()} - _RESERVED)
        return cls._from_words(sorted(word for word, count in counts.items() if count >= min_count), settings)

    @classmethod
    def _from_words(cls, words: Sequence[str], settings: Mapping[str, Any]) -> Self:
        ids = {word: number for number, word in enumerate([*_SPECIAL.values(), *words, *TEMPORARY])}
        backend, end = Tokenizer(models.WordLevel(ids, _SPECIAL["unk_token"])), _SPECIAL["eos_token"]
        backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        backend.post_processor = processors.TemplateProcessing(f"$A {end}", special_tokens=[(end, ids[end])])
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, **_SPECIAL)
        return cls(tokenizer, use_structure_mask=False, max_length=len(TEMPORARY), **settings)

    @cached_property
    def _known(self) -> set[str]:
        return self.tokenizer.get_vocab().keys() - _RESERVED

    def restorer(self, record: Mapping[str, Any]) -> Callable[[str], str]:
        pieces, _ = super()._model_texts(record, "", to_learn=False)
        words = {temporary: word for word, temporary in self._temporary_for(pieces).items()}
        respelt = super().restorer(record)
        return lambda sentence: respelt(" ".join(words.get(word, word) for word in sentence.split()))

    def _model_texts(self, record: Mapping[str, Any], sentence: str, to_learn: bool) -> tuple[list[Piece], str]:
        pieces, sentence = super()._model_texts(record, sentence, to_learn)
        temporary = self._temporary_for(pieces)

        def shown(words: Iterable[str]) -> str:
            return " ".join(
                word if word in self._known else temporary.get(word, _SPECIAL["unk_token"]) for word in words
            )

        return [Piece(shown(_words(pieces)))], shown(sentence.split())

    def _temporary_for(self, pieces: Sequence[Piece]) -> dict[str, str]:
        unknown = dict.fromkeys(word for word in _words(pieces) if word not in self._known)
        return dict(zip(unknown, TEMPORARY, strict=False))

    def _can_write(self, word: str) -> bool:
        return True


def _words(pieces: Sequence[Piece]) -> list[str]:
    return [word for piece in pieces for word in piece.text.split()]
