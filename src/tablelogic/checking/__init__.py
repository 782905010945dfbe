"""Does a sentence say its form? No reference sentence is needed."""

from tablelogic.checking.checker import Checker
from tablelogic.checking.verdict import Verdict
from tablelogic.errors import InputError
from tablelogic.forms import Form
from tablelogic.parser import MAX_CHARACTERS, as_form

MAX_SENTENCE_CHARACTERS = 2 * MAX_CHARACTERS


def check(form: Form | str, sentence: str, caption: str | None = None) -> Verdict:
    """Read an English sentence against a form. The result has `.ok` and `.problems`, each of which names its node.

    A number that is in neither the form nor the `caption` is a problem. If no caption is given, years are let
    through, since most captions have one. docs/checker.md says what the checker cannot see.
    """
    if not isinstance(sentence, str):
        raise InputError(f"the sentence must be text, not {type(sentence).__name__}")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"the sentence has {len(sentence):,} characters, and the limit is {MAX_SENTENCE_CHARACTERS:,}")
    return Verdict(tuple(Checker(as_form(form).root, sentence, caption).run()))
