"""Words that no node accounts for, and that claim something which the form does not."""

from tablelogic.checking.attachment import columns_after
from tablelogic.checking.findings import Findings
from tablelogic.checking.verdict import Fault, Problem
from tablelogic.tables.dates import YEAR


class LeftoverChecker(Findings):
    def run(self, has_caption: bool, is_sound: bool) -> list[Problem]:
        """Unless the rest `is_sound`, a spare superlative has already been reported as a misplaced one."""
        reading = self._reading
        explained = reading.used | reading.quoted | reading.in_caption | reading.in_column_name
        for at in reading.negations():
            if at not in explained:
                self._report(Fault.NEGATION, self._root, f"{reading.text(at)!r} adds a negation")
        for cue in reading.superlatives():
            if cue.at not in explained and cue.degree.scale != "time" and is_sound:
                for column in columns_after(reading, cue):
                    self._report(
                        Fault.COLUMN,
                        self._root,
                        f"{reading.text(cue.at)!r} is said of {column!r}, which the form does not rank",
                    )
        for at, token in enumerate(reading.tokens):
            if (
                token.number is None
                or at in explained | reading.in_value
                or token.key in reading.caption_keys | reading.column_keys
            ):
                continue
            if self._is_caption_year(token.text):
                continue
            is_year = YEAR.fullmatch(token.text) or (
                reading.text(at - 1) == "-" and YEAR.fullmatch(reading.text(at - 2))
            )
            if token.text not in ("one", "first", "once") and not (is_year and not has_caption):
                self._report(Fault.NUMBER, self._root, f"{token.text!r} is in neither the form nor the caption")
        return self.problems

    def _is_caption_year(self, digits: str) -> bool:
        """The caption's "2003 - 04" may be written "03-04" or "2003-2004"."""
        known = self._reading.caption_keys
        return (len(digits) == 2 and any(YEAR.fullmatch(key) and key.endswith(digits) for key in known)) or (
            bool(YEAR.fullmatch(digits)) and str(int(digits) - 1) in known and str(int(digits[2:])) in known
        )
