"""What is said of a row: "had fewer than 9 losses", "was founded before 1900"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tablelogic import lexicon
from tablelogic.english.words import CARDINALS, listed, singular, with_article
from tablelogic.glossary.headers import ColumnWords, Sense
from tablelogic.language.operators import Relation
from tablelogic.tables.dates import MONTHS, YEAR, read_any_date
from tablelogic.tables.numbers import read_any_number, read_number
from tablelogic.wording.degrees import comparative, superlative

Choose = Callable[..., str]

_VERB_LIKE_CELLS = lexicon.words("writing.verb_like_cells")
_ANSWERS = lexicon.words("writing.answers")


@dataclass(frozen=True)
class Predicate:
    """One thing that is said of a row, which `verb_phrase` and `modified` can join with others."""

    verb: str
    """"had" or "was"; or empty, where the complement has its own verb."""
    complement: str
    negated: bool = False
    denial: str = ""
    """The negated form of a complement that has its own verb."""
    keeps_verb: bool = False
    """Whether it does so after a noun too: "orders that were late", but "orders in Texas"."""
    label: str = ""
    """The cell that opens the complement, if one does."""

    @property
    def text(self) -> str:
        """The complement as it follows a verb, with its label in quotes if that could be misread."""
        if _is_misleading(self.label):
            return f'"{self.label}"{self.complement.removeprefix(self.label)}'
        return self.complement


def indefinite(column: ColumnWords, adjective: str = "") -> str:
    """Return the column's noun with its indefinite article: "a higher price", but "higher earnings"."""
    phrase = f"{adjective} {column.noun}".strip()
    return phrase if column.is_plural else with_article(phrase)


def extreme(column: ColumnWords, direction: int, rank: int, choose: Choose) -> Predicate:
    """Return the predicate of a row that has an extreme value: "had the most wins", "was founded earliest"."""
    word = superlative(column, direction, rank)
    if column.sense is Sense.DATE and column.participle:
        return Predicate("was", f"{column.participle} {word}")
    in_full = f"the {superlative(column, direction, rank, of_noun=True)} {column.noun}"
    return Predicate("had", choose(f"the {word} {column.counted}", in_full, in_full) if column.counted else in_full)


def counted(column: ColumnWords, amount: str, comparison: str = "") -> str:
    """Return an amount of counted things: "one win", "3.2 million viewers", "12 more wins"."""
    scale = "" if column.scale in amount else column.scale
    things = singular(column.counted) if amount == "1" and not column.scale else column.counted
    amount = CARDINALS[int(amount)] if re.fullmatch("[1-9]", amount) and not column.scale else amount
    return " ".join(filter(None, [amount, scale, comparison, things]))


def is_bare_number(text: str) -> bool:
    number = read_any_number(text)
    return number is not None and not number.unit


def condition(column: ColumnWords, relation: Relation, value: str, is_literal: bool, choose: Choose) -> Predicate:
    """Return the predicate that a cell stands in `relation` to `value`, a literal or a computed value's phrase."""
    if relation is Relation.NOT_EQ and value == "0":  # "did not have no wins" is not English
        return Predicate("had", f"{indefinite(column)} other than 0")
    if relation is Relation.NOT_EQ:
        return replace(condition(column, Relation.EQ, value, is_literal, choose), negated=True)
    if not is_literal:
        return Predicate("had", f"{indefinite(column)} {comparison(column, relation, value, of_phrase=True)}")
    column = _fitted(column, relation, value)
    if column.sense is Sense.DATE and (re.search(r"\d", value) or value.lower() in MONTHS):
        return _dated(column, relation, value)
    if column.counted and is_bare_number(value):
        bound = {
            Relation.EQ: "",
            Relation.ROUND_EQ: "about ",
            Relation.GREATER: choose("more than ", "over "),
            Relation.LESS: "fewer than ",
            Relation.GREATER_EQ: "at least ",
            Relation.LESS_EQ: "at most ",
        }[relation]
        if relation is Relation.LESS_EQ and value != "1":
            return Predicate("had", choose(bound + counted(column, value), counted(column, value, "or fewer")))
        return Predicate("had", f"no {column.counted}" if bound + value == "0" else bound + counted(column, value))
    if relation is Relation.EQ and value.lower() in _ANSWERS and column.words:
        return Predicate("was", f'marked "{value}" for "{" ".join(column.words)}"')
    if relation is Relation.EQ and column.participle and column.sense is not Sense.DATE:
        return Predicate("was", f"{column.participle} {value}")
    if relation is Relation.EQ and column.preposition and not is_bare_number(value):
        return Predicate("was", f"{column.preposition} {value}")
    if relation is Relation.EQ and column.sense in (Sense.SEQUENCE, Sense.IDENTIFIER) and is_bare_number(value):
        if column.words in (("week",), ("round",), ("stage",)):
            return Predicate("was", f"in {column.words[0]} {value}")
        return Predicate("had", f"{column.noun} {value}")
    if relation is Relation.EQ and not _is_figure(value):
        return Predicate("had", f"{value} as the {column.counted or column.noun}", label=value)
    bound = comparison(column, relation, value)
    if relation in (Relation.GREATER, Relation.LESS) and column.sense not in (Sense.RANK, Sense.DATE):
        bound = choose(
            f"{'above' if relation.direction > 0 else 'below'} {value}",
            f"of {'more' if relation.direction > 0 else 'less'} than {value}",
        )
    elif relation is Relation.LESS_EQ and column.sense not in (Sense.RANK, Sense.DATE):
        bound = choose(f"of {bound}", f"of {value} or less")
    elif relation not in (Relation.GREATER, Relation.LESS):
        bound = f"of {bound}"
    return Predicate("had", f"{indefinite(column)} {bound}")


def _fitted(column: ColumnWords, relation: Relation, value: str) -> ColumnWords:
    """Correct what a header suggests by the value that stands beside it."""
    is_date = YEAR.search(value) and read_any_date(value)
    if column.sense is Sense.PLAIN and relation.direction and is_date:  # "after", not "above"
        return replace(column, sense=Sense.DATE, noun=re.sub(r'" value$', '" date', column.noun))
    if column.sense is Sense.SEQUENCE and not _is_figure(value):  # a race that has a name has no "race number"
        return replace(column, sense=Sense.PLAIN, noun=column.noun.removesuffix(" number"))
    if column.words == ("date",) and re.fullmatch(r"\d\d?", value) and not relation.direction:  # not "dated 17"
        return replace(column, sense=Sense.PLAIN, participle="")
    if column.noun == f"{column.counted} count":  # not "six silver"
        return replace(column, sense=Sense.PLAIN, counted="")
    return column


def _is_figure(value: str) -> bool:
    """Tell a number, a score or a time, with any unit, from a name or a code such as "7075-T6"."""
    is_code = re.search(r"[^\W\d_]\d", value) and not read_number(value)
    return bool(re.match(r"\W{0,2}\d[^a-z]*($|\w+$)", value)) and not is_code


def _is_misleading(value: str) -> bool:
    """Return whether a cell would read as part of the sentence: "had finished as the state", "had i as the engine"."""
    first = value.partition(" ")[0]
    # In lower-case data, a longer cell with such an ending is more often a name: "united states", "alfred hitchcock".
    is_phrase = value == first or (value[:1].isupper() and value[1:].islower())
    is_verb = is_phrase and (first.lower() in _VERB_LIKE_CELLS or re.fullmatch(r"[^\W\d_]{3,}(ed|ing)", first))
    is_mark = len(value) == 1 or not any(map(str.isalnum, value))
    return bool(value and (is_verb or is_mark)) and '"' not in value


def comparison(column: ColumnWords, relation: Relation, value: str, of_phrase: bool = False) -> str:
    """Return what follows "was": "5", "about 5", "higher than 5", "at least 5"."""
    word = comparative(column, relation.direction, of_noun=True)
    if relation in (Relation.GREATER, Relation.LESS):
        return f"{word} than {value}"
    if relation in (Relation.GREATER_EQ, Relation.LESS_EQ):
        if of_phrase:
            return f"{word} than or equal to {value}"
        return (
            f"{value} or {word}"
            if column.sense in (Sense.RANK, Sense.DATE)
            else f"at {'least' if relation.direction > 0 else 'most'} {value}"
        )
    if of_phrase:
        return {Relation.EQ: "equal to", Relation.NOT_EQ: "different from", Relation.ROUND_EQ: "about equal to"}[
            relation
        ] + f" {value}"
    return {Relation.EQ: "", Relation.NOT_EQ: "not ", Relation.ROUND_EQ: "about "}[relation] + value


def _dated(column: ColumnWords, relation: Relation, value: str) -> Predicate:
    on = "on" if re.search(r"(?<!\d)\d\d?(?!\d)", value) and not re.fullmatch(r"\d{4}\W+\d+", value) else "in"
    if column.participle:
        verb, lead, at = "was", column.participle, on
    elif column.words in (("year",), ("season",)) and re.search(r"\d{4}", value):
        verb, lead, at = "was", "from", ""
    elif column.words == ("date",):
        verb, lead, at = "was", "dated", "in" if on == "in" else ""
    else:
        verb, lead, at = "had", indefinite(column), "in" if on == "in" and "year" not in column.words else "of"
    when = {
        Relation.GREATER: f"after {value}",
        Relation.LESS: f"before {value}",
        Relation.GREATER_EQ: f"{at} {value} or later",
        Relation.LESS_EQ: f"{at} {value} or earlier",
        Relation.ROUND_EQ: f"{at} about {value}",
    }.get(relation, f"{at} {value}")
    return Predicate(verb, f"{lead} {when.strip()}")


def verb_phrase(predicates: Sequence[Predicate], plural: bool = False) -> str:
    """Join predicates after a subject: "had A and B and was C"."""
    phrases = []
    for (verb, negated), run in groupby(predicates, lambda predicate: (predicate.verb, predicate.negated)):
        alike = list(run)
        verb = "were" if verb == "was" and plural else verb
        complements = [predicate.denial if negated and not verb else predicate.text for predicate in alike]
        if not verb:
            phrases += complements
        elif negated and verb != "had" and len(alike) == 2 and all(predicate.keeps_verb for predicate in alike):
            phrases.append(f"{verb} neither {' nor '.join(complements)}")
        elif negated:
            phrases += [
                f"{'did not have' if verb == 'had' else f'{verb} not'} {complement}" for complement in complements
            ]
        else:
            phrases.append(f"{verb} {listed(complements)}")
    return " and ".join(phrases)


def modified(noun: str, predicates: Sequence[Predicate], plural: bool) -> str:
    """Attach predicates to a noun: "clubs founded before 1900 with A and B that did not have C"."""
    clauses = [one for one in predicates if one.negated or one.keeps_verb or not one.verb]
    being, having = (
        [one.text for one in predicates if one.verb == verb and one not in clauses] for verb in ("was", "had")
    )
    parts = [
        noun,
        listed(being),
        having and f"with {listed(having)}",
        clauses and f"that {verb_phrase(clauses, plural)}",
    ]
    return " ".join(part for part in parts if part)
