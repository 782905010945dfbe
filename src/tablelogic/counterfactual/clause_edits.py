"""Edits that add or remove a phrase. Each yields candidates, which the checker then accepts or rejects."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from tablelogic import lexicon
from tablelogic.counterfactual.pairs import Pair
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.english.words import PREPOSITIONS, WORD, close_up, plural, set_apart
from tablelogic.language.forms import WHOLE_TABLE, compares_values
from tablelogic.language.operators import Family, Kind
from tablelogic.realization import Realizer
from tablelogic.search.composer import Composer
from tablelogic.wording.row_nouns import row_nouns
from tablelogic.writing.context import table_of
from tablelogic.writing.spelling import spaced_freely

_OPENING = re.compile(r"(in|during|for|at|on|from|according to) .*?(?<!\d(?=,\d)), (?!\d{4}\b)", re.IGNORECASE)
_SCOPE = r"(among|amongst|of|out of|for|when) [^,]*?{value}[^,]*?, "
_CAPTION_FILLERS = PREPOSITIONS | lexicon.words("writing.caption_fillers")


def insert_filter(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Narrow the claim to some rows: "among games with a crowd above 5000 , …"."""
    table = table_of(pair.source)
    has_scope = any(pair.free_matches("among|amongst|out of|when")) or pair.sentence.lower().startswith("of ")
    if table is None or has_scope or pair.nodes(compares_values):
        return
    rows = Composer(table, rng, excluded=pair.texts(Kind.COLUMN)).filtered(WHOLE_TABLE)
    if rows is None:
        return
    noun = next(iter(row_nouns(pair.sentence)), None) or pool.noun(pair.source)
    group = Realizer(rows, None, rng.getrandbits(32), noun).group(rows)
    is_spaced = pair.sentence.endswith(" .")
    group, comma = (set_apart(group), " , ") if is_spaced else (close_up(group), ", ")
    narrowed = pair.with_nodes(lambda node: rows if node == WHOLE_TABLE else None)
    opening = _OPENING.match(pair.sentence)
    values = (value for value in pair.texts(Kind.VALUE) if not pair.echoes_caption(value))
    is_setting = opening and not any(start < opening.end() for value in values for start, _ in pair.value_spans(value))
    at = opening.end() if opening and is_setting else 0
    if at or pair.sentence[0].islower():
        yield narrowed.with_text({(at, at): f"{rng.choice(('among', 'among the', 'of the'))} {group}{comma}"})
    else:
        end = len(pair.sentence.rstrip(" ."))
        yield narrowed.with_text({(end, end): f"{comma}among {group}"})


def delete_filter(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Remove a filter that has a phrase of its own, closed by a comma."""
    for node in pair.nodes(lambda node: node.family is Family.FILTER and not node.rows.args):
        wider = pair.with_nodes(lambda other, node=node: WHOLE_TABLE if other == node else None)  # type: ignore[misc]
        needs_filter = wider.nodes(lambda n: n.family in (Family.ONLY, Family.HOP) and not n.rows.args)
        scope = r"(?:^|(?<=, ))" + _SCOPE.format(value=spaced_freely(node.value.text))
        if not needs_filter and (match := re.search(scope, pair.sentence, re.IGNORECASE)):
            edited = wider.with_text({match.span(): ""})
            if not re.search(r"\b(them|those|these|they)\b", edited.sentence):
                yield edited


def delete_caption(pair: Pair, pool: ReplacementPool, rng: Random) -> Iterator[Pair]:
    """Remove the caption, as a user's table seldom has one.

    The topic becomes the rows' noun, unless the record has a field for that.
    """
    said = spaced_freely(pair.caption)
    pattern = rf"^(in|during|for|at|according to) (the )?{said} ?, | (in|during|at|of) (the )?{said}(?= ?\.$)"
    if match := re.search(pattern, pair.sentence, re.IGNORECASE):
        edited = pair.with_text({match.span(): ""})
        nouns = row_nouns(edited.sentence)
        known = _CAPTION_FILLERS | set(WORD.findall(f"{pair.form} {' '.join([*nouns, *map(plural, nouns)])}".lower()))
        if set(WORD.findall(edited.sentence.lower())) & set(WORD.findall(pair.caption.lower())) <= known:
            has_field = "rows" in pair.source
            yield replace(edited, caption="" if has_field else plural(nouns[0] if nouns else pool.noun(pair.source)))
