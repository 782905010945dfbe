"""A strict rule for allowed words that make a claim with some forms: "per club", "one club", "combined"."""

from collections.abc import Iterator

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment
from tablelogic.checking.tagging.cues import PERIOD_CUES
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import is_plural
from tablelogic.language.forms import compares_values
from tablelogic.language.operators import Family, Relation
from tablelogic.wording.degrees import COMPARATIVES

_OF_ONE_ROW = (Family.HOP, Family.EXTREME, Family.EXTREME_ROW, Family.ONLY, Family.TOP)
_TYPICAL = (Family.AVG, Family.MEDIAN)
_OF_MANY_ROWS = (Family.COUNT, Family.MOST, Family.ALL)
_RELATIVE = (Family.DIFF, Family.RATIO, Family.CHANGE, Family.MOST, Family.ONLY)
_CAUSAL_VERBS = lexicon.words("checker.causal_verbs")
_OPPONENT_HEADERS = lexicon.words("checker.opponent_headers")


def unsupported_function_words(alignment: Alignment) -> Iterator[Problem]:
    """Yield allowed words that make a claim in this sentence which the form does not support."""
    if alignment.table is None:
        return
    sentence, form = alignment.sentence, _FormFeatures(alignment)
    taken = alignment.used | sentence.in_value | sentence.in_caption | sentence.in_column_name
    found = (at for at in range(len(sentence.tokens)) if at not in taken and _is_unsupported(sentence, at, form))
    yield from alignment.stray_words(ProblemKind.WORD, found, "says something here that the form does not")


class _FormFeatures:
    """The features of a form that could support such a word."""

    def __init__(self, alignment: Alignment) -> None:
        calls, sentence = alignment.root.calls(), alignment.sentence
        self.used = alignment.used
        self._families = {node.family for node in calls} | {node.operator.variant for node in calls}
        relations = {node.operator.relation for node in calls}
        self.rounds = Relation.ROUND_EQ in relations
        excludes = Relation.NOT_EQ in relations
        self.equates = any(compares_values(node) and not node.direction for node in calls)
        self.compares = excludes or self.has(*_RELATIVE) or any(node.direction for node in calls)
        figures = [span for node, span in alignment.literal_spans.items() if node.family is Family.COMPARE]
        numbers = sum(any(sentence.number(at) is not None for at in span) for span in figures)
        self.has_two_sides = numbers > 1 or any(map(compares_values, calls))
        self.has_opponents = any(
            not _OPPONENT_HEADERS.isdisjoint(naming.words.words) for naming in sentence.namings.values()
        )
        self.has_measure = any(naming.is_measure for naming in sentence.namings.values())
        self.groups = {at for node in calls if node.family is Family.GROUP for at in sentence.columns[node.by]}
        """The tokens that name a grouping or a period."""
        self.groups |= {cue.at for cue in sentence.cues(*alignment.repeatable_cues.intersection(PERIOD_CUES.values()))}
        flags = alignment.flag_columns()
        self.flags = {at for name in flags for at in sentence.columns[name] if not sentence.text(at).endswith("ed")}
        self.only_adds_up = self.has(Family.SUM) and not self.has(*_TYPICAL)

    def has(self, *families: Family) -> bool:
        return not self._families.isdisjoint(families)


def _is_unsupported(sentence: TaggedSentence, at: int, form: _FormFeatures) -> bool:
    before, after = sentence.text(at - 1), sentence.text(at + 1)
    match sentence.text(at):
        case "per" | "each" if after.isalpha() and after != "cent" and (before == "for" or sentence.text(at) == "per"):
            return _is_unsupported_rate(sentence, at, form)
        case "a" | "an" if sentence.key(at + 1) in sentence.noun_keys and at + 1 not in sentence.in_column:
            return form.only_adds_up and not form.has(*_OF_ONE_ROW)  # "the total on a day"
        case "one":
            return not (form.has(*_OF_ONE_ROW, Family.CORRELATION) or form.has_two_sides)
        case "include" | "includes" | "included" | "including":  # of rows that the form leaves out
            return form.has(Family.FILTER_EMPTY)
        case "or" if sentence.number(at + 1) is not None:  # "24, or 43%" restates a figure, and "24 or 30" does not
            return not form.has(Family.SHARE, Family.RATIO, Family.CHANGE, Family.DIFF, Family.FILTER_IN)
        case "single":
            return form.only_adds_up and form.groups.isdisjoint((at + 1, at + 2))
        case "other":
            return before == "only"
        case "recent" | "recently":
            return at - 1 not in form.used or not before.isalpha()
        case "common" | "frequent" | "often" | "numerous":
            return not (form.has(*_OF_MANY_ROWS, Family.CORRELATION) or form.equates)
        case "combined" | "together" | "altogether":
            return not form.has(Family.SUM, Family.COUNT, Family.DISTINCT, Family.CORRELATION, *_TYPICAL)
        case "tied" | "shared":
            is_of_a_cell = after in ("to", "by") or (form.has(*_OF_MANY_ROWS) and not form.has(Family.EXTREME))
            return not (is_of_a_cell or form.equates)
        case "by":  # "late by 5 km"
            return at - 1 in form.flags and (after in ("a", "an", "about") or sentence.number(at + 1) is not None)
        case "just":
            return after in COMPARATIVES and not form.rounds
        case "than":
            return not form.compares
        case "against" | "versus" | "vs" | "compared":
            is_met = before == ")" and at + 1 in sentence.quoted and not form.has_opponents  # "wins (21) against York"
            return is_met or not (form.has_two_sides or form.has_opponents)
        case "time" | "times" if at not in sentence.in_column or before in ("on", "over"):
            is_attribute = sentence.key(at - 1) in sentence.noun_keys and not is_plural(before)
            is_course = before == "over" and not form.has(Family.TREND, Family.CHANGE, Family.PERIOD, Family.HOP)
            return before == "on" or is_attribute or is_course
        case "value" | "size" | "level" | "amount":
            return after == "of" and sentence.key(at + 2) in sentence.noun_keys and not form.has_measure
        case word:
            is_cause = word in _CAUSAL_VERBS and before not in ("who", "that", "to")
            return is_cause and form.has(Family.CORRELATION) and not form.has(Family.COUNT, Family.SUM)


def _is_unsupported_rate(sentence: TaggedSentence, at: int, form: _FormFeatures) -> bool:
    """Return whether "per" divides by something other than the form's groups, or the rows of an average."""
    if (
        at in sentence.in_column
        or sentence.key(at) in sentence.column_keys | sentence.unit_keys
        or not form.groups.isdisjoint((at + 1, at + 2))
    ):
        return False
    is_row = not sentence.noun_keys.isdisjoint(map(sentence.key, (at + 1, at + 2))) or sentence.text(at + 1) == "row"
    return not is_row or form.only_adds_up or not form.has_measure
