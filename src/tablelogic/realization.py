"""Rule-based English for any well-typed form."""

import re

from tablelogic import lexicon
from tablelogic.claims import HomeOfValues, claims_in, home_of
from tablelogic.english.words import as_sentence
from tablelogic.language.forms import Form, Node
from tablelogic.language.operators import Family, Kind
from tablelogic.language.parser import as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import Table
from tablelogic.wording.phrase_builder import PhraseBuilder

_CAPTIONS_WITH_THE = lexicon.words("writing.captions_with_the")
# "the open", "1963 in music", "judo at the 2008 games"
_NEEDS_NO_ARTICLE = re.compile(r"the |\d[\d\W]* (the|in) |(?!list ).* at the \d", re.IGNORECASE)


def realize(form: Form | str, caption: str = "", *, table: Table | None = None, seed: int | None = None) -> str:
    """Write one English sentence that says what a form says, by rules and without a model.

    Args:
        form: The logical form, parsed or as text.
        caption: The table's caption, with which the sentence opens.
        table: The form's table. With it, rows, columns and figures are written as its glossary has them.
        seed: A seed that varies the wording. Without one, the wording is the plainest.

    Returns:
        The sentence.

    Raises:
        FormError: If the form is ill-typed.

    Example:
        >>> realize("eq { hop { argmax { all_rows ; wins } ; club } ; Leeds }", "1998 season")
        'In the 1998 season, Leeds had the most wins.'
    """
    root = as_form(form).root
    type_check(root, table)
    return Realizer(root, table, seed).sentence(caption)


class Realizer(PhraseBuilder):
    """Words one form by the rules."""

    def sentence(self, caption: str) -> str:
        text = self._clauses() if self.root.operator.result is Kind.CLAIM else self._label(self.root)
        if caption := " ".join(caption.split()).rstrip("."):
            text = f"{_setting(caption)}, {text}"
        return as_sentence(text, self.root)

    def value(self, node: Node) -> str:
        if not node.args:
            return node.text or "an empty value"
        home = home_of(node.operator.family)
        assert isinstance(home, HomeOfValues), f"no phrase for {node.text}"
        return home.phrase(node, self)

    def _label(self, node: Node) -> str:
        """Say what a form that claims nothing stands for."""
        if node.operator.result is Kind.VALUE:
            return f"this is {self.value(node)}"
        if node.family is Family.EXTREME_ROW:
            return f"this is {self.one(node)}"
        if node.family is Family.GROUP:
            return f"this is the {self.words(node, node.column).noun} for each {self.group(node, many=False)}"
        return f"these are the {self.group(node)}"

    def _clauses(self) -> str:
        claims, clauses = list(claims_in(self.root, self.has_table)), []
        for claim in claims:
            self.is_last_clause = claim is claims[-1]
            clauses.append((self.paraphrases and claim.paraphrase(self)) or claim.say(self))
        return ", and ".join(clauses) if len(clauses) < 3 else f"{'; '.join(clauses[:-1])}; and {clauses[-1]}"


def _setting(caption: str) -> str:
    """Return the phrase that opens a sentence with its caption: "in the 1998 season", "for Mark Blundell"."""
    if _NEEDS_NO_ARTICLE.match(caption):
        return f"in {caption}"
    words = re.sub(r" ?, \d{4}$", "", caption.lower()).split() or [""]
    is_event = (
        re.match(r"\d", caption) or words[0] == "list" or (words[-1] in _CAPTIONS_WITH_THE and "the" not in words)
    )
    return f"in the {caption}" if is_event else f"for {caption}"
