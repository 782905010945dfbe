"""Words of the closed list that are idle with one form and a claim with another: "per club", "one club", "combined"."""

from tablelogic.checking.inspector import Inspector
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.verdict import Fault
from tablelogic.english.words import is_plural, word_set
from tablelogic.language.forms import compares_values
from tablelogic.language.operators import Family, Period, Relation
from tablelogic.wording.degrees import COMPARATIVES

_OF_ONE_ROW = (Family.HOP, Family.EXTREME, Family.EXTREME_ROW, Family.ONLY, Family.TOP)
_TYPICAL = (Family.AVG, Family.MEDIAN)
_OF_MANY_ROWS = (Family.COUNT, Family.MOST, Family.ALL)
_RELATIVE = (Family.DIFF, Family.RATIO, Family.CHANGE, Family.MOST, Family.ONLY)
_PERIODS = [Says[period.name] for period in Period]
_CAUSING = word_set("make makes made produce produces produced yield yields give gives bring brings")
_SIDES = word_set("opponent opponents opposition opposing against vs versus visitor away home team")
_MOST_REPORTED = 20


def report_small_words(inspector: Inspector) -> None:
    reading, backing = inspector.reading, _Backing(inspector)
    taken = reading.used | reading.in_value | reading.in_caption | reading.in_column_name
    spare = (at for at in range(len(reading.tokens)) if at not in taken)
    words = dict.fromkeys(reading.text(at) for at in spare if _claims(reading, at, backing))
    for word in list(words)[:_MOST_REPORTED]:
        inspector.report(Fault.WORD, inspector.root, f"{word!r} says something here that the form does not")


class _Backing:
    """What a form has that could bear such a word out."""

    def __init__(self, inspector: Inspector) -> None:
        calls, reading = inspector.root.calls(), inspector.reading
        self._families = {node.family for node in calls} | {node.operator.variant for node in calls}
        relations = {node.operator.relation for node in calls}
        self.rounds = Relation.ROUND_EQ in relations
        excludes = Relation.NOT_EQ in relations
        self.equates = any(compares_values(node) and not node.direction for node in calls)
        self.compares = excludes or self.has(*_RELATIVE) or any(node.direction for node in calls)
        figures = [span for node, span in inspector.figure_at.items() if node.family is Family.COMPARE]
        self.has_two_sides = sum(any(reading.number(at) is not None for at in span) for span in figures) > 1 or any(
            map(compares_values, calls)
        )
        self.has_opponents = any(not _SIDES.isdisjoint(naming.words.words) for naming in reading.namings.values())
        self.has_measure = any(naming.is_measure for naming in reading.namings.values())
        self.groups = {at for node in calls if node.family is Family.GROUP for at in reading.columns[node.by]}
        """The tokens that name a grouping or a period."""
        self.groups |= {cue.at for cue in reading.cues(*inspector.repeatable.intersection(_PERIODS))}
        flags = [name for name, naming in reading.namings.items() if naming.names and inspector.terms.is_flag(name)]
        self.flags = {at for name in flags for at in reading.columns[name] if not reading.text(at).endswith("ed")}
        self.only_adds_up = self.has(Family.SUM) and not self.has(*_TYPICAL)

    def has(self, *families: Family) -> bool:
        return not self._families.isdisjoint(families)


def _claims(reading: Reading, at: int, form: _Backing) -> bool:
    before, after = reading.text(at - 1), reading.text(at + 1)
    match reading.text(at):
        case "per" | "each" if after.isalpha() and after != "cent" and (before == "for" or reading.text(at) == "per"):
            return _divides(reading, at, form)
        case "a" | "an" if reading.key(at + 1) in reading.noun_keys and at + 1 not in reading.in_column:
            return form.only_adds_up and not form.has(*_OF_ONE_ROW)  # "the total on a day"
        case "one":
            return not (form.has(*_OF_ONE_ROW, Family.CORRELATION) or form.has_two_sides)
        case "include" | "includes" | "included" | "including":  # of rows that the form leaves out
            return form.has(Family.FILTER_EMPTY)
        case "or" if reading.number(at + 1) is not None:  # "24, or 43%" restates a figure, and "24 or 30" does not
            return not form.has(Family.SHARE, Family.RATIO, Family.CHANGE, Family.DIFF, Family.FILTER_IN)
        case "single":
            return form.only_adds_up and form.groups.isdisjoint((at + 1, at + 2))
        case "other":
            return before == "only"
        case "recent" | "recently":
            return at - 1 not in reading.used or not before.isalpha()
        case "common" | "frequent" | "often" | "numerous":
            return not (form.has(*_OF_MANY_ROWS, Family.CORRELATION) or form.equates)
        case "combined" | "together" | "altogether":
            return not form.has(Family.SUM, Family.COUNT, Family.DISTINCT, Family.CORRELATION, *_TYPICAL)
        case "tied" | "shared":
            is_of_a_cell = after in ("to", "by") or (form.has(*_OF_MANY_ROWS) and not form.has(Family.EXTREME))
            return not (is_of_a_cell or form.equates)
        case "by":  # "late by 5 km"
            return at - 1 in form.flags and (after in ("a", "an", "about") or reading.number(at + 1) is not None)
        case "just":
            return after in COMPARATIVES and not form.rounds
        case "than":
            return not form.compares
        case "against" | "versus" | "vs" | "compared":
            is_met = before == ")" and at + 1 in reading.quoted and not form.has_opponents  # "wins (21) against York"
            return is_met or not (form.has_two_sides or form.has_opponents)
        case "time" | "times" if at not in reading.in_column or before in ("on", "over"):
            is_attribute = reading.key(at - 1) in reading.noun_keys and not is_plural(before)
            is_course = before == "over" and not form.has(Family.TREND, Family.CHANGE, Family.PERIOD, Family.HOP)
            return before == "on" or is_attribute or is_course
        case "value" | "size" | "level" | "amount":
            return after == "of" and reading.key(at + 2) in reading.noun_keys and not form.has_measure
        case word:
            is_cause = word in _CAUSING and before not in ("who", "that", "to")
            return is_cause and form.has(Family.CORRELATION) and not form.has(Family.COUNT, Family.SUM)


def _divides(reading: Reading, at: int, form: _Backing) -> bool:
    """ "Per month" suits monthly groups and "per order" an average, but no form divides by anything else."""
    if (
        at in reading.in_column
        or reading.key(at) in reading.column_keys | reading.unit_keys
        or not form.groups.isdisjoint((at + 1, at + 2))
    ):
        return False
    is_row = not reading.noun_keys.isdisjoint(map(reading.key, (at + 1, at + 2))) or reading.text(at + 1) == "row"
    return not is_row or form.only_adds_up or not form.has_measure
