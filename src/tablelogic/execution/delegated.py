"""The evaluator for a table, wherever its rows are held."""

from tablelogic.execution.row_sets import EVIDENCE_ROWS
from tablelogic.execution.strict import StrictEvaluator as evaluator_for

__all__ = ["EVIDENCE_ROWS", "evaluator_for"]
