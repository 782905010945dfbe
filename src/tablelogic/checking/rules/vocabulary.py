"""The closed vocabulary: a strict check allows no word that could bring in a fact of its own."""

from collections.abc import Iterator
from itertools import islice

from tablelogic.checking.alignment.result import MAX_REPORTED, Alignment
from tablelogic.checking.tagging.tokens import stem, tokenize
from tablelogic.checking.tagging.word_lists import units_of
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.english.words import plural, word_set
from tablelogic.glossary.headers import Sense
from tablelogic.language.operators import Family
from tablelogic.table import Table

# Words that claim nothing. None names a kind of thing, a cause or a degree; operator words are allowed only where
# they say a node of the form.
_FREE = """
    a an the this that these those such its it their they them theirs his her he she him whose which who whom where when
    while whereas and or but with as at by for from in into of on to per than among amongst across between against
    versus vs compared during within through throughout out up there both each either any anyone all other also so just
    only exactly about approximately around roughly respectively namely alongside along according concerning regarding
    be is are was were been being has have had having do does did done get gets got
    one ones row rows entry entries table data dataset record records recorded list listed case cases item items
    number count amount value figure level total overall time times size group category type kind
    account accounts make makes made come comes came go goes went stand stands stood sit sits sat reach hit show
    cover include contain hold holds held take takes took give gives gave given see saw seen say said put bring brought
    belong appear occur date dated name named call called title titled mark marked label labelled labeled class classed
    answer answered chose choose report reported post posted carry carried lie lay run ran span range vary
    place common frequent often typical single combined together altogether
    over under fall fell then many numerous recent recently what whether someone something everything itself
    use receive represent involve feature end taken shown found tally occasion instance status period
    measure measured register log logged cite cited classify classified describe identify indicate note noted
    associated connection linked related tied correspond apply consist comprise constitute form part whole spread set
    based located situated somewhere anything remain stay bear bore yield produce collect pair paired observation
"""
# Words that are idle only in their field: a word before the colon must be in the glossary, the form or the caption.
_IN_THEIR_FIELD = (
    "game match player team club opponent season tournament round league cup: play compete side",
    "game match opponent visitor: face met meet",
    "game match race event round venue: host",
    "wins losses draws played: game match",
    "medal gold silver bronze award prize title seat vote winner: won win",
    "point goal run try touchdown score: score scorer",
    "attendance crowd viewer vote spectator: drew draw attract",
    "rank place position result grid lap: finish",
    "lap: complete",
    "high: led lead top",
    "price fare cost fee premium bill tip salary wage tax: pay paid charge cost spend spent",
    "salary wage income earnings revenue money gross profit: earn pay paid",
    "sales: sell sold",
    "writer written: write wrote written",
    "director: direct",
    "builder: build built",
    "visitor: visit",
    "answer respondent: ask question respond response reply pick select",
    "respondent population resident inhabitant: live",
    "duration length runtime: last",
    "episode broadcast network: air televise broadcast",
)
# These could change what a figure measures, so only the form's own words, the noun and the caption allow them.
_RESTATING = (
    "day: daily",
    "month: monthly",
    "year: yearly annual annually",
    "age: year old",
    "% percent percentage rate: share rate proportion percentage",
)
# And those that belong to an operator.
_OF_OPERATORS = {
    Family.SHARE: "share rate proportion percentage",
    Family.EXTREME: "rank",
    Family.EXTREME_ROW: "rank",
    Family.TOP: "rank",
    Family.CORRELATION: "move relationship coefficient",
    Family.CHANGE: "move",
    Family.FILTER_EMPTY: "left leave",
}


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_FREE_KEYS = _keys(_FREE) | {"shared"}  # whose stem is not free
_FIELDS, _OTHER_WORDS = (
    [tuple(map(_keys, line.split(":"))) for line in lines] for lines in (_IN_THEIR_FIELD, _RESTATING)
)
_PERIODS, _OF_RATES = _keys("year month day"), word_set("per a each every most all by average median")


def foreign_words(alignment: Alignment) -> Iterator[Problem]:
    sentence, table = alignment.sentence, alignment.table
    sources = [token for text in _sources(alignment, table) for token in tokenize(text)]
    own = {token.key for token in sources} | sentence.caption_keys | sentence.column_stems | sentence.noun_keys
    topics = own | {token.key for one in (table.glossary.columns if table else ()) for token in tokenize(one.name)}
    known = own.union(_FREE_KEYS, *map(sentence.derived_from, sources))
    known = known.union(*(words for keys, words in _FIELDS if keys & topics))
    known = known.union(*(words for keys, words in _OTHER_WORDS if keys & own))
    known = known.union(*(_keys(_OF_OPERATORS.get(node.operator.family, "")) for node in alignment.root.calls()))
    said = (
        alignment.used
        | sentence.in_value
        | sentence.in_column
        | {at for cue in sentence.all_cues if cue.kind in alignment.repeatable_cues for at in cue.words}
    )
    if any(naming.words.sense is Sense.DATE for naming in sentence.namings.values()):  # "the year 2004", not "per year"
        said |= {at for at in sentence.positions(*_PERIODS) if sentence.text(at - 1) not in _OF_RATES}
    found: dict[str, int] = {}
    for at, token in enumerate(sentence.tokens):
        if at not in said and token.is_word and token.number is None and known.isdisjoint((token.key, token.text)):
            found.setdefault(token.text, at)
    for word, at in islice(found.items(), MAX_REPORTED):
        message = f"{word!r} is not a word of the form, the glossary or the caption"
        yield alignment.problem(ProblemKind.WORD, alignment.root, message, (at,))


def _sources(alignment: Alignment, table: Table | None) -> Iterator[str]:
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
