"""One prediction with its form and its references, which is what the text-matching metrics read."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tablelogic.blec import blec_errors, blec_star_errors
from tablelogic.evaluation.style import normalized, normalized_form
from tablelogic.io.records import form_of, references_of
from tablelogic.language.forms import Form


class ScoredExample(NamedTuple):
    """A prediction to be scored. Of several references, the one that leaves the fewest errors counts."""

    form: Form
    prediction: str
    references: Sequence[str]

    @classmethod
    def from_record(cls, record: Mapping[str, Any], prediction: str, normalize: bool = False) -> "ScoredExample":
        attempt = cls(form_of(record), prediction, references_of(record))
        return attempt.normalized() if normalize else attempt

    def normalized(self) -> "ScoredExample":
        return ScoredExample(
            normalized_form(self.form), normalized(self.prediction), list(map(normalized, self.references))
        )

    def blec_errors(self) -> list[str]:
        errors = [blec_errors(self.form, self.prediction, reference) for reference in self.references]
        return min(errors, key=len) if errors else blec_errors(self.form, self.prediction)

    def blec_star_errors(self) -> list[str]:
        return min((blec_star_errors(self.form, self.prediction, one) for one in self.references or [""]), key=len)
