"""The closed vocabulary: a strict check allows no word that could bring in a fact of its own."""

from tablelogic.claims.tools.inspector import Inspector
from tablelogic.claims.tools.verdict import Fault
from tablelogic.english.tagging.tokens import stem, words_in
from tablelogic.english.words import plural
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind
from tablelogic.tables.table import Table

# Words that claim nothing. None names a kind of thing, a cause or a degree; operator words are allowed only where
# they say a node of the form.
_FREE = """
    a an the this that these those such its it their they them his her he she whose which who whom where when while
    whereas and or but with as at by for from in into of on to per than among amongst across between against versus vs
    compared during within through throughout out up there both each either any anyone all other also so just only
    exactly about approximately around roughly respectively namely alongside along
    be is are was were been being has have had having do does did get gets got
    one ones row rows entry entries table data record records recorded list listed case cases item items
    number count amount value figure level total overall time times rate size share group category type kind
    account accounts make makes made come comes came go goes went stand stands stood sit sits reach hit show
    cover include contain hold holds held take takes took give gives gave given see saw seen say said put bring brought
    belong appear occur date dated name named call called title titled mark marked label labelled class classed
    answer answered chose choose report reported post posted carry carried lie lay run ran span range vary
    rank place common frequent often typical single combined together altogether
    over under fall fell then many numerous recent recently what whether him someone something everything itself
    use receive represent involve feature end taken shown found tally occasion instance status period
"""
_FREE_KEYS = frozenset(map(stem, _FREE.split()))
_MOST_REPORTED = 20


def report_foreign_words(inspector: Inspector, table: Table | None) -> None:
    reading, root = inspector.reading, inspector.root
    sources = texts_of(root, Kind.VALUE) + [
        f"{one.words.noun} {plural(one.words.noun)} {one.unit}" for one in reading.namings.values()
    ]
    for column, naming in reading.namings.items() if table else ():
        if table and naming.names:
            meaning = table.glossary[column]
            sources += [meaning.holds, meaning.fails, meaning.phrase]
    known = {token.key for text in sources for token in words_in(text)}
    known |= _FREE_KEYS | reading.caption_keys | reading.column_keys | reading.noun_keys
    said = (
        reading.used
        | reading.in_value
        | reading.in_column
        | {at for cue in reading.all_cues if cue.says in inspector.repeatable for at in cue.words}
    )
    words = (token for at, token in enumerate(reading.tokens) if at not in said and token.is_word)
    foreign = dict.fromkeys(token.text for token in words if token.number is None and token.key not in known)
    for word in list(foreign)[:_MOST_REPORTED]:
        inspector.report(Fault.WORD, root, f"{word!r} is not a word of the form, the glossary or the caption")
