"""A strict rule for the role of a figure: "9 more wins" and "had 9 wins" say different things."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment, literal_column
from tablelogic.checking.tagging.cues import REACH
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import is_plural
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import Node, compares_values, counts_groups
from tablelogic.language.operators import Family
from tablelogic.tables.dates import MONTH_NAMES, YEAR
from tablelogic.tables.numbers import SCALES
from tablelogic.wording.degrees import COMPARATIVES, DIRECT_COMPARATIVES, SUPERLATIVES

_TYPICAL, _ADDING = (Family.AVG, Family.MEDIAN), (Family.SUM, Family.COUNT)
_AMOUNTS = (Family.HOP, Family.EXTREME, Family.SUM, *_TYPICAL)
_AFTER_A_GAP = COMPARATIVES.keys() - DIRECT_COMPARATIVES | {"ahead", "behind"}  # but not "9 before 2020"
_GAP_NOUNS = lexicon.words("checker.gap_nouns")
_MARGIN_WORDS = lexicon.words("checker.margin_words")
_COUNT_NOUNS = lexicon.words("checker.count_nouns")
_PERIOD_NOUNS = lexicon.words("checker.period_nouns")
_BEFORE_A_LABEL = lexicon.words("checker.before_a_label")


def misplaced_figures(alignment: Alignment) -> Iterator[Problem]:
    """Yield figures that the words around them give another role, and figures that are repeated."""
    for claim, span in alignment.figure_spans().items():
        if span and alignment.sentence.is_number(span):
            for role in _FigureContext(alignment, claim, span[0]).other_roles():
                yield alignment.problem(ProblemKind.VALUE, claim, f"{claim.right.text!r} is said as {role}", span)
    yield from _repeated_figures(alignment)


def _repeated_figures(alignment: Alignment) -> Iterator[Problem]:
    """Yield figures whose second mention makes another claim: "a median of 29 and a total of 29"."""
    sentence = alignment.sentence
    figures = Counter(claim.right.text for claim in alignment.figure_spans())
    tests = {node.value.text for node in alignment.paths if node.args and "value" in node.fields}
    for text in sorted(figures.keys() - tests):
        spans = [span for span in sentence.mentions[text] if sentence.is_number(span)]
        digits = [at for (at,) in spans if sentence.text(at)[0].isdigit() and not sentence.is_in_caption_or_header(at)]
        is_shared = YEAR.fullmatch(text) or any(sentence.key(at) in sentence.column_keys for at in digits)
        if len(digits) > figures[text] and not is_shared and not alignment.used.issuperset(digits):
            message = f"{text!r} is said more often than the form has it"
            yield alignment.problem(ProblemKind.NUMBER, alignment.root, message, digits[-1:])


class _FigureContext:
    """A figure's mention with its unit, and the words on both sides of it."""

    def __init__(self, alignment: Alignment, claim: Node, at: int) -> None:
        self.alignment, self.sentence, self.value, self.at = alignment, alignment.sentence, claim.left, at
        sentence, self.column, end = alignment.sentence, literal_column(claim), at + 1
        while end < at + 3 and (sentence.text(end) in ("%", *SCALES) or sentence.key(end) in sentence.unit_keys):
            end += 1
        self.end, self.before, self.after = end, sentence.word_before_figure(at), sentence.text(end)
        self.words = sentence.words(self.column)
        is_own = self.column is not None and end in sentence.columns[self.column]
        self.counts_rows = is_plural(self.after) and sentence.key(end) in sentence.noun_keys and not is_own

    def other_roles(self) -> Iterator[str]:
        """Yield the roles that the context gives the figure and the form does not, such as "a difference"."""
        family, sentence = self.value.family, self.sentence
        is_day = self.after in MONTH_NAMES and sentence.number(self.end + 1) is not None
        if is_day and self.words.sense not in (Sense.DATE, Sense.SEQUENCE):
            yield "a day"
        elif family in _AMOUNTS and self.words.sense is Sense.DATE:
            if self.end in sentence.in_column and is_plural(self.after) and self.before in ("had", "with", "of"):
                yield "an amount"
        elif family in _AMOUNTS and self.end not in sentence.quoted:
            yield from self._of_amount()
        elif family is Family.COUNT:
            yield from self._of_count()
        else:
            yield from self._of_relation()
        is_rest = (sentence.text(self.at - 2), self.before) == ("the", "other")
        if is_rest and family in (Family.SHARE, Family.EXTREME):
            yield "all the rest"
        if self.before in ("was", "were") and self.end > self.at + 1 and self._is_before_a_flag():
            yield "a degree"
        if self.before == "than" and self._is_before_its_rival():
            yield "a limit, not as the value"

    def _of_amount(self) -> Iterator[str]:
        sentence, at, is_size = self.sentence, self.at, counts_groups(self.value)
        is_agent = is_size and _MARGIN_WORDS.isdisjoint(sentence.texts(at - 4, at))  # "held by 9"
        is_margin = self.before == "by" and sentence.text(at - 2) != "followed" and not is_agent
        is_ahead = self.after in _AFTER_A_GAP and not sentence.is_in_caption_or_header(self.end)
        if (is_margin or is_ahead) and _GAP_NOUNS.isdisjoint(self.words.words):
            yield "a difference"
        is_ordered = sentence.tokens[at].is_ordinal or self.words.sense in (Sense.SEQUENCE, Sense.RANK)
        if not is_ordered and self._is_a_time():
            yield "a time"
        is_plain = not (is_ordered or is_size or self.end in sentence.in_caption or self.end in sentence.in_long_name)
        if is_plain and (self.counts_rows or self.after in SUPERLATIVES):
            yield "a number of rows"
        adds_up = any(node.family in _ADDING or node.operator.variant in _ADDING for node in self.value.calls())
        is_total = sentence.texts(at - 3, at) == ("a", "total", "of") and not adds_up
        if is_total and (self.value.family in _TYPICAL or not self.words.counted) and "total" not in self.words.words:
            yield "a total"
        if is_size and self.value.family is Family.SUM and self.before in ("its", "their") and not sentence.in_caption:
            yield "one group's rows"
        if label := self._label_before():
            yield f"a cell of {label!r}"

    def _of_count(self) -> Iterator[str]:
        sentence, at = self.sentence, self.at
        is_of_column = self.before == "of" and at - 2 in sentence.in_column and self.end == at + 1
        is_equated = self.before in ("was", "is") or is_of_column
        if is_equated and not self.after.isalpha() and not sentence.positions(*_COUNT_NOUNS):
            yield "a value, not as a count"

    def _of_relation(self) -> Iterator[str]:
        sentence, family, after = self.sentence, self.value.family, self.after
        if family in (Family.DIFF, Family.CORRELATION) and self.counts_rows:
            yield "a number of rows"
        is_of_column = self.before == "of" and self.at - 2 in sentence.in_column
        if family is Family.CORRELATION and (self.end > self.at + 1 or is_of_column or self.before == "in"):
            yield "an amount"
        if family is Family.DIFF and not self._is_a_gap():
            yield "a value, not as a difference"
        is_rate = after in ("per", "a", "each") and sentence.text(self.end + 1) in _PERIOD_NOUNS
        if family in (Family.CHANGE, Family.RATIO) and is_rate:
            yield "a change in each period"
        following = sentence.texts(self.end, self.end + 3)
        is_of_total = following == ("times", "the", "total") and self.value.right.family is not Family.SUM
        if family is Family.RATIO and (is_of_total or following == ("times", "in", "all")):
            yield "a multiple of something else"
        if family is Family.CHANGE and after == "of":
            yield "a share"
        if family is Family.SHARE and after == "of" and not self.value.right.calls(Family.FILTER):
            cells = (span for span in self.alignment.figure_spans().values() if not sentence.is_number(span))
            if any(span[0] == self.end + 1 for span in cells):  # "41% of Northgate's"
                yield "a share of another figure"
            if sentence.text(self.end + 1) in ("its", "their") and not sentence.in_caption:
                yield "a share of one group's own"

    def _is_a_time(self) -> bool:
        """Return whether the figure reads as a time: "in 536", "the 536 season" or "April 536"."""
        sentence, at, after = self.sentence, self.at, self.after
        is_bare = self.end == at + 1 and (not after.isalpha() or after in FUNCTION_WORDS - {"of"} or after == "than")
        has_years = bool(sentence.years) and not YEAR.fullmatch(sentence.text(at))
        is_dated = sentence.text(at - 1) == "in" and is_bare and has_years and not counts_groups(self.value)
        is_period = sentence.text(at - 1) == "the" and after in _PERIOD_NOUNS and self.end == at + 1 and has_years
        return is_dated or is_period or sentence.text(at - 1) in MONTH_NAMES

    def _is_before_a_flag(self) -> bool:
        """Return whether a yes-or-no column follows the figure, as in "were 35 minutes late"."""
        return any(self.end in self.sentence.columns[flag] for flag in self.alignment.flag_columns())

    def _label_before(self) -> str | None:
        """Return another column that the figure is said to be a cell of: "when quality is 0.07"."""
        sentence = self.sentence
        last = self.at - 1 - (sentence.text(self.at - 1) in ("is", "was", "of"))
        if last in sentence.columns.get(self.column or "", ()):
            return None
        for column, cells in self.alignment.literals.items():
            if column and cells and last in sentence.columns[column] and sentence.words(column).sense is not Sense.DATE:
                name = sentence.columns[column] | sentence.in_long_name
                words = (at for at in range(last, last - REACH, -1) if at not in name)
                opener = next((sentence.text(at) for at in words if sentence.text(at) not in ("a", "an", "the")), "")
                has_its_cell = not sentence.in_value.isdisjoint(range(last - 4, last))
                if opener in _BEFORE_A_LABEL and not has_its_cell and all(cell[:1].isdigit() for cell in cells):
                    return column
        return None

    def _is_a_gap(self) -> bool:
        """Return whether the figure reads as a difference: "12 more wins", "12 wins more" or "by 12"."""
        text = self.sentence.text
        if self.value in self.alignment.operator_spans or self.before == "by" or self.sentence.positions(*_GAP_NOUNS):
            return True
        following = takewhile(lambda at: text(at).isalpha() or text(at) == "-", range(self.end, self.end + REACH))
        word = next((at for at in following if text(at) in COMPARATIVES), None)
        return word is not None and (text(word) != "over" or word == self.end)

    def _is_before_its_rival(self) -> bool:
        """Return whether the figure belongs to the first of two compared rows, and so cannot follow "than"."""
        for pair in filter(compares_values, self.alignment.paths):
            starts = [min(self.alignment.node_tokens.get(side, ()), default=0) for side in pair.args]
            if self.value in (pair, pair.args[starts.index(min(starts))]) and self.at < max(starts):
                return True
        return False
