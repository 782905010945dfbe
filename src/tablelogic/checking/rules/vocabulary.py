"""The strict rule of a closed vocabulary, which allows no word that could bring in a fact of its own."""

from collections.abc import Iterator

from tablelogic import lexicon
from tablelogic.checking.alignment.result import Alignment
from tablelogic.checking.tagging.tokens import stem, tokenize
from tablelogic.checking.tagging.word_lists import units_of
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import plural
from tablelogic.glossary.headers import Sense
from tablelogic.language.operators import Family
from tablelogic.table import Table


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _keyed_table(name: str) -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(_keys(triggers), _keys(words)) for triggers, words in lexicon.mapping(name).items()]


_NEUTRAL_KEYS = {*map(stem, lexicon.words("checker.neutral_words")), "shared"}  # the stem "share" is not neutral
_TOPIC_WORDS, _RESTATING_WORDS = _keyed_table("checker.topic_words"), _keyed_table("checker.restating_words")
_OPERATOR_WORDS = {
    Family[name.upper()]: _keys(words) for name, words in lexicon.mapping("checker.operator_words").items()
}
_PERIODS = _keys("year month day")
_BEFORE_A_RATE_PERIOD = lexicon.words("checker.before_a_rate_period")


def foreign_words(alignment: Alignment) -> Iterator[Problem]:
    """Yield words that come from neither the form, the glossary, the caption nor the list of neutral words."""
    sentence, table = alignment.sentence, alignment.table
    sources = [token for text in _source_texts(alignment, table) for token in tokenize(text)]
    own = {token.key for token in sources} | sentence.caption_keys | sentence.column_stems | sentence.noun_keys
    topics = own | {token.key for one in (table.glossary.columns if table else ()) for token in tokenize(one.name)}
    known = own.union(_NEUTRAL_KEYS, *map(sentence.derived_from, sources))
    known = known.union(*(words for keys, words in _TOPIC_WORDS if keys & topics))
    known = known.union(*(words for keys, words in _RESTATING_WORDS if keys & own))
    known = known.union(*(_OPERATOR_WORDS.get(node.operator.family, ()) for node in alignment.root.calls()))
    said = alignment.used | sentence.in_value | sentence.in_column
    said |= {at for cue in sentence.all_cues if cue.kind in alignment.repeatable_cues for at in cue.words}
    if any(naming.words.sense is Sense.DATE for naming in sentence.namings.values()):  # "the year 2004", not "per year"
        said |= {at for at in sentence.positions(*_PERIODS) if sentence.text(at - 1) not in _BEFORE_A_RATE_PERIOD}
    words = (at for at, token in enumerate(sentence.tokens) if token.is_word and token.number is None)
    found = (at for at in words if at not in said and known.isdisjoint((sentence.key(at), sentence.text(at))))
    yield from alignment.stray_words(ProblemKind.WORD, found, "is not a word of the form, the glossary or the caption")


def _source_texts(alignment: Alignment, table: Table | None) -> Iterator[str]:
    """Yield the cells, names and units whose words the sentence may use."""
    for column, cells in alignment.literals.items():  # a change of 9% is no percentage of anything
        yield from (cell if column else cell.removesuffix("%") for cell in cells)
    if table and (label := table.glossary.label):
        yield label.name
    for column, naming in alignment.sentence.namings.items():
        yield from (naming.words.noun, plural(naming.words.noun), naming.unit)
        yield from (" ".join(spellings) for spellings in units_of([naming.unit]))
        if table and naming.names:
            meaning = table.glossary[column]
            yield from (meaning.holds, meaning.fails, meaning.phrase, "yes" if meaning.holds else "")
