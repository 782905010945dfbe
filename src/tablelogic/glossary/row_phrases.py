"""How to say that rows have a flag, or are of a category."""

import re
from collections.abc import Sequence

from tablelogic.english.words import PREPOSITIONS, is_plural, plural, with_article, word_set
from tablelogic.glossary.dictionary import is_adjective, is_common_word, is_countable, is_proper_name
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.names import AGE_BAND
from tablelogic.tables.dates import weekday_named

# What rows do, each with its past tense. Any other participle is something done to them.
_DEEDS = {
    past: verb
    for entry in word_set(
        "survive:survived die:died churn:churned win:won lose:lost pass:passed fail:failed leave:left exit:exited "
        "convert:converted default:defaulted graduate:graduated respond:responded click:clicked vote:voted "
        "attend:attended renew:renewed recover:recovered subscribe:subscribed qualify:qualified smoke:smoked"
    )
    for verb, past in [entry.split(":")]
}
_PAST = {verb: past for past, verb in _DEEDS.items() if verb not in ("graduate", "default", "pass", "exit", "smoke")}
_KINDS = word_set(
    "smoker member subscriber incumbent challenger citizen veteran student winner rookie resident owner homeowner "
    "holiday weekend weekday workday outlier duplicate"
)
_STATES = word_set(
    "active inactive alive dead male female adult alone remote online public private open paid sold new fraud"
)
_FAVOURS = word_set("endorsed backed sponsored funded")
_IDIOMS = {"attrition": ("left", "did not leave"), "overtime": ("worked overtime", "did not work overtime")}
_OUTCOMES = word_set("outcome target label class result status response value flag")
_PLAIN_YES = word_set("yes y true t x on ✓ ✔ checked ja oui si")
_POSSESSIONS = word_set(
    "partner dependents children garage pool garden basement balcony elevator loan mortgage plan card discount stroke "
    "alarm fault defect failure complaint coupon promotion promo"
)
_UNCOUNTED = word_set(
    "service support protection security access insurance billing parking heating conditioning rain snow disease "
    "diabetes hypertension cancer asthma anemia anaemia pain internet"
)

_MANY_TAGS = 5

_PLACES = word_set(
    "state city country county province continent borough town municipality prefecture territory neighborhood "
    "neighbourhood location jurisdiction nation"
)
_DIVISIONS = word_set(
    "region district category group class segment division league conference department sector industry tier zone "
    "cluster genre branch ward round grade cohort market"
)
_PREPOSITIONS = {
    noun: preposition
    for preposition, nouns in {
        "at": "venue stadium arena airport station hospital school college university store site",
        "by": "author artist director writer composer manufacturer publisher",
        "from": "origin hometown birthplace supplier",
        "against": "opponent",
        "to": "destination recipient",
    }.items()
    for noun in nouns.split()
}
_PEOPLE = re.compile(r".*(player|rider|driver|swimmer|runner|golfer|athlete|ist|ant|man|person|member|customer)")


def flag_phrases(column: Evidence, name: str, yes: str, is_clear: bool) -> tuple[str, str] | None:
    """What many rows did, or were, where the flag holds and where it does not. None if the header does not show."""
    is_plain = column.is_number or yes.lower() in _PLAIN_YES
    if name.startswith("answer to "):
        question = name.removeprefix("answer to ")
        if is_plain and column.distinct > 1:
            return f"answered yes to {question}", f"answered no to {question}"
        option = question if is_plain else f'"{yes}"'
        return f"chose {option}", f"did not choose {option}"
    if not is_plain:  # "Known" and "Unknown", or "smoker" and "non-smoker"
        if not _is_state(yes.lower().split()) or yes.lower() == "known":
            return None
        name, is_clear = yes.lower(), True
    if idiom := _IDIOMS.get(name.replace(" ", "")):
        return idiom
    words = name.split()
    first, last = words[0], words[-1]
    if first in ("has", "had", "have") and len(words) > 1:
        return _had(words[1:])
    if column.phrase.words[:1] in (("is",), ("was",)) or (is_clear and _is_state(words)):
        is_kind = last in _KINDS or (is_countable(last) and last not in _STATES and first not in PREPOSITIONS)
        state = plural(name) if is_kind else name
        return f"were {state}", f"were not {state}"
    if past := (first if first in _DEEDS else _PAST.get(name)):
        thing = " ".join(["the", last] if len(words) == 2 and is_countable(last) else words[1:])
        return f"{past} {thing}".strip(), f"did not {_DEEDS[past]} {thing}".strip()
    if is_clear and last in _POSSESSIONS | _UNCOUNTED and len(words) < 4:
        return _had(words)
    if column.is_number and last in _OUTCOMES:
        return f"had {with_article(name)} of 1", f"had {with_article(name)} of 0"
    if len(words) > 1 and last in _FAVOURS and " " in column.header:  # "Union Endorsed?"
        deed = f"{last} by {column.header.rpartition(' ')[0]}"
        return f"were {deed}", f"were not {deed}"
    return None


def bare_flag_phrases(column: Evidence, name: str, yes: str) -> tuple[str, str]:
    """These say only what the cells hold, since a 1 under a test's name may be a pass or a failure."""
    is_written_out = " " in column.header and "_" not in column.header and name == " ".join(column.phrase.spoken)
    mark = column.header.rstrip("?") if is_written_out else name
    if column.is_number:
        return f'had a 1 for "{mark}"', f'had {"a 0" if 0 in column.counts else "nothing"} for "{mark}"'
    mark = f'"{mark}"' if yes.lower() in _PLAIN_YES else f'"{yes}" for {name}'
    return f"were marked {mark}", f"were not marked {mark}"


def are_tags(flags: Sequence[Evidence]) -> bool:
    """Whether there are many, of 0 and 1 and under everyday words: what a painting shows, or a sweet contains."""
    tags = [flag for flag in flags if flag.is_number and all(map(is_common_word, flag.phrase.words))]
    return len(tags) >= max(_MANY_TAGS, len(flags) / 2)


def is_cast_list(flags: Sequence[Evidence]) -> bool:
    """Whether the flags' headers are people's names."""
    names = [flag.phrase.words for flag in flags if len(flag.phrase.words) == 2]
    people = [name for name in names if is_proper_name(name[0]) and not all(map(is_common_word, name))]
    return len(names) == len(flags) > 3 and len(people) > len(flags) / 2


def category_phrase(column: Evidence, name: str, rows: str) -> str:
    """A template such as "in {}" that can follow the rows' noun, or "were". Empty where none is sure to fit."""
    words = name.lower().split()
    head, is_alone = words[-1], len(words) == 1
    if column.share(weekday_named) == 1:
        return "on {}"
    if column.phrase.question or not column.filled:
        return ""
    if column.is_number and is_plural(head) and column.column.sample is None:
        return f"with {{}} {name.removeprefix('number of ')}"
    is_coded = column.is_number or column.share(lambda cell: len(cell) == 1 or cell.isdigit()) > 0.8
    if is_coded:
        preposition = "in" if head in _DIVISIONS | _PLACES else _PREPOSITIONS.get(head, "")
        return f"{preposition} {name} {{}}" if preposition in ("in", "at") and column.column.sample is None else ""
    if words == ["age", "group"] and column.share(AGE_BAND.fullmatch) == 1:
        return "aged {}"
    if head in _PLACES | {"airport"} and words[:-1] in (["origin"], ["home"], ["birth"], ["destination"]):
        return "to {}" if words[0] == "destination" else "from {}"
    if not is_alone:
        return ""
    # A ticket's state is "open", and a game's venue "home".
    are_names = column.share(lambda cell: len(cell) > 2 and is_common_word(cell)) <= 0.5
    if head in _PLACES and are_names:
        return "from {}" if head in ("country", "nation") and _PEOPLE.fullmatch(rows) else "in {}"
    if head in _DIVISIONS:
        return "in {}" if column.share(lambda cell: head in cell.lower()) > 0.5 else f"in the {{}} {name}"
    return f"{_PREPOSITIONS[head]} {{}}" if head in _PREPOSITIONS and are_names else ""


def _is_state(words: Sequence[str]) -> bool:
    """Whether the words can follow "were": "late", "cancelled", "on time", "smoker"."""
    first, last = words[0], words[-1]
    if first in PREPOSITIONS:
        return len(words) > 1
    is_participle = bool(re.fullmatch(r"[a-z]{2,}[^e]ed", first)) and first not in _DEEDS
    is_quality = len(words) == 1 and (first in _STATES or is_participle or is_adjective(first))
    return (last in _KINDS and len(words) < 3) or is_quality or (is_participle and words[1] in PREPOSITIONS)


def _had(words: Sequence[str]) -> tuple[str, str]:
    thing = " ".join(words)
    if words[0] in _DEEDS:  # "has voted"
        return f"had {thing}", f"had not {thing}"
    if is_countable(words[-1]) and words[-1] not in _UNCOUNTED and not is_plural(words[-1]):
        thing = with_article(thing)
    return f"had {thing}", f"did not have {thing}"
