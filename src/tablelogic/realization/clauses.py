"""Clauses for claims, and the sentence that joins them."""

import re
from collections.abc import Iterator

from tablelogic.english.words import as_sentence, cardinal, word_set
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.row_names import DEFAULT_NOUN
from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Family, Kind, Relation, family_of, literal_last
from tablelogic.realization import predicates
from tablelogic.realization.phrases import PhraseWriter, is_equality
from tablelogic.realization.predicates import Predicate, verb_phrase
from tablelogic.tables.numbers import read_number
from tablelogic.tables.table import Table

_TAKES_THE = word_set(
    "list season cup championship championships league open election elections olympics games draft series tournament "
    "awards award division prix tour conference table report survey census results standings"
)
# "the open", "1963 in music", "judo at the 2008 games"
_NEEDS_NO_ARTICLE = re.compile(r"the |\d[\d\W]* (the|in) |(?!list ).* at the \d", re.IGNORECASE)
_BOUNDS = {Relation.EQ: "", Relation.ROUND_EQ: "about ", Relation.GREATER: "more than ", Relation.LESS: "fewer than "}


def _conjuncts(claim: Node) -> Iterator[Node]:
    if family_of(claim) is Family.AND:
        for part in claim.args:
            yield from _conjuncts(part)
    else:
        yield literal_last(claim) if family_of(claim) is Family.COMPARE else claim


def _states(claim: Node, family: Family) -> bool:
    """Whether the claim sets a value of this family against a literal."""
    return family_of(claim) is Family.COMPARE and family_of(claim.args[0]) is family and not claim.args[1].args


def _subject(claim: Node) -> Node | None:
    """The one row that a claim is about, if it is about one."""
    if family_of(claim) is Family.ONLY:
        return claim.args[0]
    if _states(claim, Family.HOP):
        return claim.args[0].args[0]
    if _states(claim, Family.EXTREME) and is_equality(claim):
        value = claim.args[0]
        return Node(re.sub("m(ax|in)", r"arg\g<0>", value.text), value.args)
    return None


class ClauseWriter(PhraseWriter):
    def __init__(self, root: Node, table: Table | None, seed: int | None, noun: str = DEFAULT_NOUN) -> None:
        super().__init__(root, table, seed, noun)
        self._root = root
        self._unsaid: list[Node] = []

    def sentence(self, caption: str) -> str:
        result = OPERATORS[self._root.text].result
        if result is Kind.CLAIM:
            self._unsaid = list(dict.fromkeys(_conjuncts(self._root)))
            clauses = []
            while self._unsaid:
                clauses.append(self._clause(self._unsaid.pop(0)))
            text = ", and ".join(clauses) if len(clauses) < 3 else f"{'; '.join(clauses[:-1])}; and {clauses[-1]}"
        else:
            text = (
                f"this is {self.value(self._root)}"
                if result is Kind.VALUE
                else f"these are the {self.group(self._root)}"
            )
        if caption := " ".join(caption.split()).rstrip("."):
            text = f"{_setting(caption)}, {text}"
        return as_sentence(text, self._root)

    def _clause(self, claim: Node) -> str:
        family = family_of(claim)
        if (
            _states(claim, Family.HOP)
            and family_of(top := claim.args[0].args[0]) is Family.EXTREME_ROW
            and top.args[1] == claim.args[0].args[1]
        ):
            claim = claim.with_node(
                (0,), Node(top.text.replace("arg", ""), top.args)
            )  # the top row's score is the top score
        if (rows := _subject(claim)) is not None:
            related = [claim, *(other for other in self._unsaid if _subject(other) == rows)]
            if not all(_states(other, Family.EXTREME) for other in related):
                self._unsaid = [other for other in self._unsaid if other not in related]
                return self._about(rows, related)
        if family in (Family.ALL, Family.MOST):
            return self._quantified(claim)
        left, right = claim.args
        relation = OPERATORS[claim.text].relation or Relation.EQ
        if _states(claim, Family.COUNT) and re.fullmatch("[0-9]{1,15}", right.text) and relation in _BOUNDS:
            return self._count(left.args[0], relation, int(right.text))
        if self._are_parallel(left, right) and relation is not Relation.ROUND_EQ:
            return self._contrast(left, right, relation)
        if (
            _states(claim, Family.DIFF)
            and relation in (Relation.EQ, Relation.ROUND_EQ)
            and self._are_parallel(*left.args)
        ):
            gap = right.text.lstrip("-−+ ")
            if re.search("[1-9]", gap):
                direction = Relation.LESS if right.text.startswith(("-", "−")) else Relation.GREATER
                return self._contrast(left.args[0], left.args[1], direction, gap, about=relation is Relation.ROUND_EQ)
        column = self.column(left)
        subject = self.value(left)
        verb = "were" if column.is_plural and family_of(left) is not Family.DIFF else "was"
        value = self.value(right)
        if column.scale and not right.args and predicates.is_bare_number(value) and column.scale not in value:
            value += f" {column.scale}"
        return f"{subject} {verb} {predicates.comparison(column, relation, value, of_phrase=bool(right.args))}"

    def _about(self, rows: Node, claims: list[Node]) -> str:
        """Everything that is claimed of one row, with the row said once."""
        is_only = any(family_of(claim) is Family.ONLY for claim in claims)
        figure = "".join(f" ({claim.args[1].text})" for claim in claims if _states(claim, Family.EXTREME))
        facts = [claim for claim in claims if _states(claim, Family.HOP)]
        naming = next((fact for fact in facts if is_equality(fact) and self._name_in(fact)), None)
        name = self._name_in(naming) if naming and (is_only or not self.name(rows)) else ""

        def details() -> list[Predicate]:
            told = [fact for fact in facts if not name or fact is not naming]
            return [self.condition(fact.args[0], OPERATORS[fact.text].relation, fact.args[1]) for fact in told]

        if is_only and not facts and not figure:
            return self._how_many(f"{self.choose('only', 'just', 'exactly')} one", rows, many=False)
        if is_only:
            only = f"the only {self.group(rows, many=False)}{figure}"
            lead = self.choose(f"{name} was {only}", f"{only} was {name}") if name else only
        elif name and family_of(rows) is Family.EXTREME_ROW:
            top = [self.extreme(rows, figure)]
            claim = f"{name} {verb_phrase(top)}"
            if self.noun != DEFAULT_NOUN:
                claim = self.choose_length(claim, f"{name} was the {predicates.modified(self.noun, top, False)}")
            among = self.among(rows.args[0])
            lead = self.choose(claim + among, f"{among.strip()}, {claim}") if among else claim
        elif figure:
            lead = (
                f"the {predicates.modified(self.noun, [self.extreme(rows, figure)], False)}{self.among(rows.args[0])}"
            )
        elif self._can_open_with_scope(rows) and self.choose("", "scope", "scope"):
            one = predicates.modified("one", [self.extreme(rows)], False)
            lead = f"{self.choose('among', 'of the')} {self.group(rows.args[0])}, the {one}"
        else:
            lead = self.one(rows) + (f" was {name}" if name else "")
        rest = verb_phrase(details())
        if not rest:
            return lead if name else f"there was {lead.removeprefix('the ').replace('only', 'only one', 1)}"
        if not name:
            return f"{lead} {rest}"
        return f"{lead}, which {rest}" if lead.endswith(f" was {name}") else f"{lead}, and {rest}"

    def _can_open_with_scope(self, rows: Node) -> bool:
        """Not before another clause, over which it would seem to hold too."""
        is_ranked = family_of(rows) is Family.EXTREME_ROW and rows != self._last_rows
        return is_ranked and not self.is_whole_table(rows.args[0]) and not self._unsaid

    def _name_in(self, fact: Node) -> str:
        return self.cell_as_name(fact.args[0], fact.args[1].text)

    def _count(self, rows: Node, relation: Relation, number: int) -> str:
        amount = _BOUNDS[relation] + cardinal(number)
        return self._how_many("no" if amount == "zero" else amount, rows, many=number != 1)

    def _how_many(self, amount: str, rows: Node, many: bool) -> str:
        """ "three clubs had …" or "there were 12 clubs with …"."""
        as_subject = family_of(rows) is Family.FILTER and rows != self._last_rows and not amount[0].isdigit()
        if as_subject and self.choose("subject", "subject", "there") == "subject":
            clause = f"{amount} {self.group(rows.args[0], many)} {verb_phrase([self.condition(rows)], many)}"
            self._last_rows = rows
            return clause
        return f"there {'were' if many else 'was'} {amount} {self.group(rows, many)}"

    def _quantified(self, claim: Node) -> str:
        rows, operator = claim.args[0], OPERATORS[claim.text]
        if operator.family is Family.ALL and operator.relation is Relation.NOT_EQ and claim.args[2].text != "0":
            subject = self.group(rows, many=False)
            return f"no {subject} {verb_phrase([self.condition(claim, Relation.EQ)])}"
        words = ("all", "every") if operator.family is Family.ALL else ("most", "the majority of")
        word = self.choose(*words)
        many = word != "every"
        return f"{word} {self.group(rows, many)} {verb_phrase([self.condition(claim)], many)}"

    def _are_parallel(self, left: Node, right: Node) -> bool:
        return family_of(left) is family_of(right) is Family.HOP and left.args[1] == right.args[1]

    def _contrast(self, left: Node, right: Node, relation: Relation, gap: str = "", about: bool = False) -> str:
        """Two rows compared on one column, with their cells in brackets where the form gives them."""
        column = self.column(left)
        first, second = (self.name(side.args[0], contrasted=True) or self.one(side.args[0]) for side in (left, right))
        mine, theirs = self._take_cell(left), self._take_cell(right)
        if relation is Relation.EQ:
            verb = "were" if column.entity == self.noun else "had"
            return f"{first} and {second} {verb} the same {column.noun}{mine}{theirs if theirs != mine else ''}"
        if relation is Relation.NOT_EQ:
            return f"{first} had {predicates.indefinite(column, 'different')}{mine} from {second}{theirs}"
        word, roughly = predicates.comparative(column, relation.direction), "about " * about
        if column.counted and (not gap or predicates.is_bare_number(gap)):
            amount = predicates.counted(column, gap, word) if gap else f"{word} {column.counted}"
            return f"{first} had {roughly}{amount}{mine} than {second}{theirs}"
        word = predicates.comparative(column, relation.direction, of_noun=True)
        if (
            gap
            and column.sense is Sense.DATE
            and "year" in column.words
            and (years := read_number(gap))
            and not years.unit
        ):
            gap += " year" if years.amount == 1 else " years"
        if column.sense is Sense.DATE and column.participle:
            return f"{first} was {column.participle} {roughly}{f'{gap} {word}'.strip()}{mine} than {second}{theirs}"
        by = f", by {roughly}{gap}" if gap else ""
        return f"{first} had {predicates.indefinite(column, word)}{mine} than {second}{theirs}{by}"

    def _take_cell(self, hop: Node) -> str:
        for claim in self._unsaid:
            if _states(claim, Family.HOP) and is_equality(claim) and claim.args[0] == hop and claim.args[1].text:
                self._unsaid.remove(claim)
                return f" ({claim.args[1].text})"
        return ""


def _setting(caption: str) -> str:
    """ "in the 1998 season", "for Mark Blundell"."""
    if _NEEDS_NO_ARTICLE.match(caption):
        return f"in {caption}"
    words = re.sub(r" ?, \d{4}$", "", caption.lower()).split() or [""]
    is_event = re.match(r"\d", caption) or words[0] == "list" or (words[-1] in _TAKES_THE and "the" not in words)
    return f"in the {caption}" if is_event else f"for {caption}"
