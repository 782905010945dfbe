"""Does a sentence say its form, and nothing more? No reference sentence is needed."""

from typing import Any, assert_never

from tablelogic.checking.alignment import (
    aggregate,
    comparison,
    conditions,
    correlation,
    count,
    extreme,
    grouping,
    proportion,
    quantified,
    ranking,
    trend,
    unique,
)
from tablelogic.checking.alignment.findings import align_finding
from tablelogic.checking.inspector import NOWHERE, Inspector, Positions
from tablelogic.checking.leftovers import report_leftovers, report_other_columns
from tablelogic.checking.literals import Literal
from tablelogic.checking.names import report_misplaced_names
from tablelogic.checking.nouns import report_wrong_nouns
from tablelogic.checking.pairing import check_pairing
from tablelogic.checking.places import report_misplaced_figures
from tablelogic.checking.scope import report_scopes
from tablelogic.checking.small_words import report_small_words
from tablelogic.checking.verdict import Fault, Problem, Verdict
from tablelogic.checking.vocabulary import report_foreign_words
from tablelogic.claims import AnyFinding, claims_in
from tablelogic.errors import FormError, InputError
from tablelogic.language.forms import Form, Node
from tablelogic.language.operators import Family, Kind
from tablelogic.language.parser import MAX_CHARACTERS, as_form
from tablelogic.language.type_check import type_check
from tablelogic.table import Table, as_table
from tablelogic.wording.terms import GlossaryTerms, Terms

MAX_SENTENCE_CHARACTERS = 2 * MAX_CHARACTERS


def check(
    form: Form | str, sentence: str, caption: str | None = None, *, table: Any = None, strict: bool = False
) -> Verdict:
    """Read an English sentence against a form. The result has `.ok` and `.problems`, each of which names its node.

    docs/checker.md says what the checker cannot see.

    Args:
        caption: a number that is in neither the form nor the caption is a problem. If no caption is given, years
            are let through, since most captions have one.
        table: a `Table`, a path or a data frame, whose glossary gives names, units and the wording of flags.
        strict: every word must come from the form, the glossary, the caption or one short list.
    """
    return verdict_on(form, sentence, caption, Terms() if table is None else as_table(table), strict)


def verdict_on(
    form: Form | str, sentence: str, caption: str | None, source: Terms | Table, strict: bool = False
) -> Verdict:
    """As `check`, with a table or with what a record states in its place."""
    if not isinstance(sentence, str):
        raise InputError(f"the sentence must be text, not {type(sentence).__name__}")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise InputError(f"the sentence has {len(sentence):,} characters, and the limit is {MAX_SENTENCE_CHARACTERS:,}")
    root, table = as_form(form).root, source if isinstance(source, Table) else None
    try:
        result = type_check(root, table)
    except FormError as error:
        return Verdict((Problem(Fault.OPERATOR, f"no sentence can say an ill-typed form ({error})", root, ()),))
    quoted = (caption or "") + "".join(node.text for _, node in root.walk())
    if "{" in sentence and "{" not in quoted:
        return Verdict((Problem(Fault.OPERATOR, "the text copies the form's syntax instead of saying it", root, ()),))
    checker = _Checker(
        root, sentence, caption or "", GlossaryTerms(source) if isinstance(source, Table) else source, strict
    )
    claims = claims_in(root, has_table=True) if result is Kind.CLAIM else ()
    findings = [claim for claim in claims if isinstance(claim, AnyFinding)]
    for finding in findings:
        align_finding(finding, checker)
    checker.visit(root)
    if result is not Kind.CLAIM:
        _require_a_phrase(checker)
    check_pairing(checker)
    report_leftovers(checker, bool(findings), caption is not None)
    if table is not None:
        report_other_columns(checker, table.glossary)
    if strict:
        report_foreign_words(checker, table)
        report_misplaced_figures(checker)
        report_misplaced_names(checker)
        report_scopes(checker)
    if strict and table is not None:
        report_small_words(checker)
        report_wrong_nouns(checker, table)
    return Verdict(tuple(checker.problems))


def _require_a_phrase(inspector: Inspector) -> None:
    """A form that is only a value has no figure to say, so the sentence must name what it measures."""
    root = inspector.root
    if root.family is Family.COUNT and not inspector.reading.where("number", "count", "many", "total"):
        inspector.report(Fault.OPERATOR, root, "nothing says 'count'")
    elif root.family is Family.HOP:
        inspector.require_column(root, root.column)


class _Checker(Inspector):
    def visit(self, node: Node) -> Positions:
        if node.args and node not in self.said_at:  # a repeated subtree needs saying once
            self.said_at[node] = self._align(node)
        return self.said_at.get(node, NOWHERE)

    def figure(self, claim: Node) -> Positions:
        match claim.left.family:
            case Family.COUNT | Family.DISTINCT:
                return count.check_figure(claim, self)
            case Family.SHARE | Family.RATIO | Family.CHANGE:
                return proportion.check_figure(claim, self)
            case Family.CORRELATION:
                return correlation.check_figure(claim, self)
        return Literal(self, claim, claim.relation, claim.right.text).check()

    def _align(self, node: Node) -> Positions:
        match family := node.operator.family:
            case Family.COUNT | Family.DISTINCT:
                return count.check(node, self)
            case Family.ONLY:
                return unique.check(node, self)
            case Family.HOP:
                return self.visit(node.rows)
            case Family.SUM | Family.AVG | Family.MEDIAN:
                return aggregate.check(node, self)
            case Family.EXTREME | Family.EXTREME_ROW:
                return extreme.check(node, self)
            case Family.FILTER | Family.FILTER_ALL | Family.FILTER_IN | Family.FILTER_EMPTY | Family.FILTER_FILLED:
                return conditions.check(node, self)
            case Family.ALL | Family.MOST:
                return quantified.check(node, self)
            case Family.COMPARE | Family.DIFF | Family.AND:
                return comparison.check(node, self)
            case Family.TOP:
                return ranking.check(node, self)
            case Family.GROUP | Family.PERIOD:
                return grouping.check(node, self)
            case Family.SHARE | Family.RATIO | Family.CHANGE:
                return proportion.check(node, self)
            case Family.TREND:
                return trend.check(node, self)
            case Family.CORRELATION:
                return correlation.check(node, self)
            case _:
                assert_never(family)
