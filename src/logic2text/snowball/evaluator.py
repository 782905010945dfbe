"""How the evaluator is asked whether a form and a sentence agree."""

from collections.abc import Mapping, Sequence
from typing import Any

from logic2text.classification.classifier import Classifier
from tablelogic.io.records import form_of
from tablelogic.language.compact import compact_pieces
from tablelogic.writing.context import caption_of

EVALUATOR_NAME = "evaluator"
AGREE, DIFFER = "agree", "differ"


def question(record: Mapping[str, Any], sentence: str) -> tuple[str, str]:
    """The form with its operators in words, and the sentence."""
    return "".join(piece.text for piece in compact_pieces(form_of(record), caption_of(record))), sentence


def reranked(evaluator: Classifier, record: Mapping[str, Any], sentences: Sequence[str]) -> list[str]:
    """The likeliest to agree first. Ties keep the generator's order."""
    judged = evaluator.log_probabilities([question(record, sentence) for sentence in sentences])
    return [sentences[at] for at in sorted(range(len(sentences)), key=lambda at: -judged[at][AGREE])]
