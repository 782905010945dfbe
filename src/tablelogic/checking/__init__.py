"""Does a sentence say its form? No reference sentence is needed."""

from tablelogic.checking.checker import Checker
from tablelogic.checking.leftovers import LeftoverChecker
from tablelogic.checking.reading import Reading
from tablelogic.checking.verdict import Fault, Problem, Verdict
from tablelogic.errors import FormError, InputError
from tablelogic.language.forms import Form
from tablelogic.language.parser import MAX_CHARACTERS, as_form
from tablelogic.language.type_check import type_check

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
    root = as_form(form).root
    try:
        type_check(root)
    except FormError as error:
        return Verdict((Problem(Fault.OPERATOR, f"no sentence can say an ill-typed form ({error})", root, ()),))
    quoted = (caption or "") + "".join(node.text for _, node in root.walk())
    if "{" in sentence and "{" not in quoted:
        return Verdict((Problem(Fault.OPERATOR, "the text copies the form's syntax instead of saying it", root, ()),))
    reading = Reading(root, sentence, caption or "")
    problems = Checker(root, reading).run()
    leftovers = LeftoverChecker(root, reading).run(has_caption=caption is not None, is_sound=not problems)
    return Verdict((*problems, *leftovers))
