"""Matches the tags of a sentence with the nodes of a form. Each module aligns a few families of operators."""

from collections import defaultdict
from types import MappingProxyType
from typing import assert_never

from tablelogic.checking.alignment import (
    aggregates,
    comparisons,
    counts,
    extremes,
    filters,
    proportions,
    quantifiers,
    trends,
)
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.findings import align_finding
from tablelogic.checking.alignment.result import NO_TOKENS, Alignment, Positions, literal_column
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.claims import AnyFinding, claims_in
from tablelogic.english.words import as_sentence, plural
from tablelogic.glossary.headers import column_words
from tablelogic.language.forms import Node, is_group_size, leaves_of, texts_of
from tablelogic.language.operators import Family, Kind
from tablelogic.table import Table
from tablelogic.tables.numbers import read_number
from tablelogic.wording.terms import UNKNOWN_NOUN, GlossaryTerms, Naming, Terms


def align(root: Node, text: str, caption: str | None, source: Terms | Table, strict: bool) -> Alignment:
    """Tag a sentence and align it with a well-typed form."""
    terms = GlossaryTerms(source) if isinstance(source, Table) else source
    literals: dict[str | None, frozenset[str]] = {}
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    for path, value in leaves_of(root, Kind.VALUE):
        column = literal_column(root.at(path[:-1]))
        literals[column] = literals.get(column, frozenset()) | {value.text}
        spellings[value.text] |= {value.text, value.text if column is None else terms.literal(column, value.text)}
        if not value.text.isprintable():  # a sentence shows control characters as escapes
            spellings[value.text].add(as_sentence(value.text, root))
    namings = _namings(root, terms)
    literals |= {column: frozenset() for column in (None, *namings) if column not in literals}
    aligner = Aligner(
        root=root,
        sentence=TaggedSentence(text, spellings, namings, caption or "", _row_nouns(terms, caption or ""), strict),
        terms=terms,
        table=source if isinstance(source, Table) else None,
        has_caption=caption is not None,
        paths=MappingProxyType({node: path for path, node in reversed(list(root.walk()))}),
        literals=MappingProxyType(literals),
        numeric_columns=frozenset(node.column for node in root.calls() if _takes_numbers(node)),
        align_node=_align_node,
    )
    is_claim = bool(root.args) and root.operator.result is Kind.CLAIM
    findings = [claim for claim in claims_in(root, has_table=True) if isinstance(claim, AnyFinding)] if is_claim else []
    for finding in findings:
        align_finding(finding, aligner)
    aligner.visit(root)
    # A form that is only a value has no figure to say, so the sentence must name what it measures.
    if root.family is Family.COUNT:
        counts.require_count_word(root, aligner)
    elif root.family is Family.HOP:
        aligner.require_column(root, root.column)
    return aligner.result(has_findings=bool(findings))


def _align_node(node: Node, aligner: Aligner) -> Positions:
    match family := node.operator.family:
        case Family.AND:
            return NO_TOKENS.union(*map(aligner.visit, node.args))
        case Family.HOP | Family.COUNT:  # the comparison with a literal says these
            return aligner.visit(node.rows)
        case Family.DISTINCT:
            return counts.align_distinct(node, aligner)
        case Family.ONLY:
            return quantifiers.align_only(node, aligner)
        case Family.ALL | Family.MOST:
            return quantifiers.align_quantifier(node, aligner)
        case Family.SUM | Family.AVG | Family.MEDIAN:
            return aggregates.align_statistic(node, aligner)
        case Family.GROUP | Family.PERIOD:
            return aggregates.align_grouping(node, aligner)
        case Family.EXTREME | Family.EXTREME_ROW:
            return extremes.align_extreme(node, aligner)
        case Family.TOP:
            return extremes.align_top(node, aligner)
        case Family.FILTER | Family.FILTER_ALL | Family.FILTER_IN | Family.FILTER_EMPTY | Family.FILTER_FILLED:
            return filters.align_filter(node, aligner)
        case Family.COMPARE:
            return comparisons.align_comparison(node, aligner)
        case Family.DIFF:
            return comparisons.align_difference(node, aligner)
        case Family.SHARE | Family.RATIO | Family.CHANGE:
            return proportions.align_proportion(node, aligner)
        case Family.TREND:
            return trends.align_trend(node, aligner)
        case Family.CORRELATION:
            return trends.align_correlation(node, aligner)
        case _:
            assert_never(family)


def _namings(root: Node, terms: Terms) -> dict[str, Naming]:
    """Return what each column may be called. The groups' `count` is no column of the table, and has no name."""
    leaves = leaves_of(root, Kind.COLUMN)
    sizes = {leaf.text for path, leaf in leaves if is_group_size(root.at(path[:-1]).rows, leaf.text)}
    return {
        column: Naming(column_words(column), ()) if column in sizes else terms.naming(column)
        for column in texts_of(root, Kind.COLUMN)
    }


def _row_nouns(terms: Terms, caption: str) -> str:
    """Return the words that may stand for rows. If their noun is unknown, a caption of one word is taken for it."""
    nouns = f"{terms.noun} {plural(terms.noun)}" if terms.noun else ""
    return f"{nouns} {caption}" if " " not in caption and terms.noun in ("", UNKNOWN_NOUN) else nouns


def _takes_numbers(node: Node) -> bool:
    if "value" in node.fields:
        return bool(node.direction) or read_number(node.value.text) is not None
    return "column" in node.fields and node.family is not Family.FILTER_ALL
