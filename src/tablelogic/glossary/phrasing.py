"""A header as the words that a person would say: "dep_delay_mins" is "departure delay", in minutes."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tablelogic.english.words import PREPOSITIONS, close_up, is_plural, word_set
from tablelogic.glossary.dictionary import is_common_word, is_proper_name, usual_spelling
from tablelogic.glossary.headers import ColumnWords, column_words
from tablelogic.glossary.units import bracketed_unit, split_unit, unit_spelling
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import YEAR

_LONGEST_HEADER = 300
_ABBREVIATIONS = {
    short: long.replace("_", " ")
    for entry in """
        abb,abbr,abbrev=abbreviation abs=absolute accel=acceleration acct=account addr=address adj=adjusted amt=amount
        ann=annual arr=arrival avail=available avg,ave=average bal=balance bp=blood_pressure cat,categ=category
        chg=change chol=cholesterol cnt=count ctry,cntry=country cum,cumul=cumulative cust=customer cyl=cylinders
        dem=Democratic dep=departure dept=department desc,descr=description dest=destination diff=difference
        disp,displ=displacement dob=date_of_birth dt=date dur=duration edu,educ=education elev=elevation emp=employee
        estd=established freq=frequency gop=Republican govt=government grp=group hh=household hosp=hospital ht=height
        hwy=highway idx=index intl=international lat=latitude len=length lng,lon=longitude loc=location lvl=level
        max=maximum mfr=manufacturer mgmt=management mgr=manager min=minimum mth=month nat,natl=national
        num,nbr,numb,nr=number opp=opponent org=organization pct,perc,perct,pcnt=percentage pop,popu,popn=population
        pos=position precip,prcp=precipitation prev=previous prob=probability pts=points qtr=quarter qty=quantity
        rd,rnd=round rk,rnk=rank sched=scheduled seq=sequence sno=serial_number src=source
        stdev,stddev=standard_deviation temp=temperature tm=team tmax=maximum_temperature tmin=minimum_temperature
        tot=total txn=transaction unadj=unadjusted unemp=unemployment val=value vol=volume wk=week wt=weight yds=yards
        yr=year
    """.split()  # noqa: SIM905
    for shorts, long in [entry.split("=")]
    for short in shorts.split(",")
}
ACRONYMS = word_set(
    "id gdp bmi url ip sku isbn fips iso zip cpi roi co2 no2 so2 pm10 pm25 uk usa eu icu tv gpa uuid fy"
)
_SHORT_WORDS = PREPOSITIONS | word_set("a an or no is be do go up us my it if so we")
_TOKEN = re.compile(
    rf"(?:[<>] ?)?\d+(?:[.,]\d+)+%?|[<>]?[^\W_]+(?:['’&–-][^\W_]+)*(?:(?<=\d)[%+])?|[%#{CURRENCY_SIGNS}&/+]"
)
_CAMEL_HUMP = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?<!Mc|De|Di|La|Le)(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
_DIGIT_EDGE = re.compile(r"(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Za-z]{3})")
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_QUESTION = re.compile(r"(?i)\byour?\b|^(how|what|which|why|when|where|who) |^(do|does|did|is|are|should|would) .*\?")
YEARS = re.compile(r"(1[89]|20)\d\d(–\d\d(\d\d)?)?")
_SHORT_YEARS = re.compile(r"(?<=[A-Za-z]{3})[_ ]?(\d\d)(?:[-_–](\d\d))?$")
_TITLE_WORDS = ("Democratic", "Republican")


@dataclass(frozen=True)
class Phrase:
    spoken: tuple[str, ...]
    """The words, with the capitals that they keep in a sentence."""
    unit: str = ""
    remark: str = ""
    """What stood in brackets, if not a unit."""
    is_clear: bool = True
    question: str = ""
    """The header of a survey's column."""
    scope: str = ""
    """What stood before a colon: "buses" in "Buses: ridership"."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in self.spoken)

    @cached_property
    def grammar(self) -> ColumnWords:
        return column_words(" ".join(self.words))

    @cached_property
    def head(self) -> str:
        """The noun that the header is about."""
        return "" if self.question or not self.grammar.words else self.grammar.head

    def has(self, words: frozenset[str]) -> bool:
        return not self.question and not words.isdisjoint(self.words)


def in_context(headers: list[str]) -> list[str]:
    """The headers, with what only the others can settle."""
    ends = [_SHORT_YEARS.search(header) for header in headers]
    if _are_years({int(number) for end in ends if end for number in end.groups() if number}):
        headers = [_SHORT_YEARS.sub(_in_full, header) for header in headers]
    party = r"(?i)(?<![a-z]){}(?![a-z])"
    if all(any(re.search(party.format(short), header) for header in headers) for short in ("dem", "rep")):
        headers = [re.sub(party.format("rep"), "gop", re.sub(party.format("dem"), "dem", header)) for header in headers]
    return headers


def _are_years(numbers: set[int]) -> bool:
    """Whether they lie on both sides of 2000, as ages and the numbers of questions do not. 05 and 95 are centiles."""
    is_split = any(number < 10 for number in numbers) and any(number >= 70 for number in numbers)
    return is_split and not any(30 < number < 70 or 100 - number in numbers for number in numbers)


def _in_full(end: re.Match[str]) -> str:
    return f" {19 if int(end[1]) >= 70 else 20}{end[1]}" + (f"–{end[2]}" if end[2] else "")


@lru_cache(maxsize=4096)
def phrase_of(header: str, is_numeric: bool = False) -> Phrase:
    """Only a numeric column's header ends in a unit."""
    text = close_up(re.sub(r" ?\( ?s ?\)", "", header[:_LONGEST_HEADER]))
    if asked := re.fullmatch(r"(?i)what(?: is|'s) your ([\w ]+)\??", text):
        text = asked[1]
    elif _QUESTION.search(text) and len(text.split()) > 3:
        return Phrase(tuple(_TOKEN.findall(text)), question=text)
    brackets = {inner.strip(): bracketed_unit(inner) if is_numeric else "" for inner in _BRACKETS.findall(text)}
    unit = next(filter(None, brackets.values()), "")
    remarks = [inner for inner, unit in brackets.items() if (not unit or "% of" in inner) and not YEAR.fullmatch(inner)]
    bare = _BRACKETS.sub(lambda found: f" {found[1]} " if YEAR.fullmatch(found[1].strip()) else " ", text).strip()
    if not bare:
        bare, remarks = text, []
    scope = ""
    if scoped := re.fullmatch(r"([^:]+): (\D.*)", bare):
        scope, bare = scoped.groups()
        if is_plural(scope.lower()) and all(map(is_common_word, scope.split())):
            scope = scope.lower()
    remark = ", ".join(filter(None, (" ".join(_spoken(_tokens(inner), inner)) for inner in remarks)))
    tokens = _tokens(bare)
    if is_numeric and not unit:
        tokens, unit = split_unit(
            _expanded(tokens[:-1]) + [re.sub(r"(?i)^(perct?|pcnt)$", "%", last) for last in tokens[-1:]]
        )
    spoken = _spoken(tokens, bare)
    has_a_word = any(len(word) > 1 and word[0].isalpha() for word in spoken)
    return Phrase(spoken, unit, remark, has_a_word and all(map(_is_clear, spoken)), scope=scope)


def _spoken(tokens: list[str], text: str) -> tuple[str, ...]:
    # Capitals mean something only where most words go without.
    in_sentence_case = " " in text and any(word.islower() and len(word) > 3 for word in tokens)
    is_shouted = text.isupper() and any(len(word) > 3 and is_common_word(word) for word in tokens)
    written = _expanded(tokens)
    words = [_cased(word, in_sentence_case and index > 0, is_shouted) for index, word in enumerate(written)]
    if len(words) > 1 and words[0] == "A" and tokens[1].islower():
        words[0] = "a"
    if (
        len(words) == 2
        and any(map(str.istitle, words))
        and all(word.istitle() and is_proper_name(word) for word in written)
    ):
        return tuple(written)  # "Nova Scotia"
    return tuple(words)


def _tokens(text: str) -> list[str]:
    text = re.sub(r"(?<=\d)(?: - |[-_])(?=\d)", "–", text)
    text = re.sub(r"(?<=[A-Za-z]) - (?=up\b)", "-", text)
    if " " not in text and (text.count("-") > 1 or not re.search(r"(?i)\b(non|co|sub|pre|e)-|-(up|in|off)\b", text)):
        text = text.replace("-", " ")
    text = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda dotted: dotted[0].replace(".", "").upper(), text)
    tokens = []
    for token in _TOKEN.findall(text):
        if (
            unit_spelling(token)
            or token.lower() in ACRONYMS
            or (not token.islower() and usual_spelling(token) == token)
        ):
            tokens.append(token)
        else:
            for part in _DIGIT_EDGE.sub(" ", _CAMEL_HUMP.sub(" ", token)).split():
                tokens += _unglued(part)
    return tokens


def _unglued(token: str) -> list[str]:
    """ "tailnum" gives "tail" and "num"."""
    word = token.lower()
    if not 5 < len(word) < 25 or not word.isalpha() or word in _ABBREVIATIONS or usual_spelling(word):
        return [token]

    def weight(part: str) -> int:
        return 4 if part in _ABBREVIATIONS or part == "id" else len(part) * (len(part) > 2 and is_common_word(part))

    cut = max(range(2, len(word) - 1), key=lambda cut: min(weight(word[:cut]), weight(word[cut:])))
    lighter, heavier = sorted((weight(word[:cut]), weight(word[cut:])))
    is_surname = word[cut:] in ("man", "son", "ton")
    return [word[:cut], word[cut:]] if lighter > 2 and heavier > 3 and not is_surname else [token]


def _expanded(tokens: list[str]) -> list[str]:
    words: list[str] = []
    in_capitals = all(token.isupper() or not token.isalpha() for token in tokens)
    for index, token in enumerate(tokens):
        word = token.lower()
        if word == "exp" and index and tokens[index - 1].lower() == "life":
            words.append("expectancy")
        elif word in ("percap", "cap") and (word == "percap" or words[-1:] in (["per"], ["Per"])):
            words += ["per", "capita"][word == "cap" :]
        elif word == "n" and index == 0 and token == word:
            words.append("number" if len(tokens) > 1 else "count")
        elif word in _ABBREVIATIONS and (
            not token.isupper() or (in_capitals and (len(tokens) > 1 or not re.search("[AEIOU]", token)))
        ):
            words += _ABBREVIATIONS[word].split()
        else:
            words.append(token)
    return words


def _cased(word: str, capital_is_meant: bool, is_shouted: bool) -> str:
    if "-" in word:
        return "-".join(_cased(part, capital_is_meant, is_shouted) for part in word.split("-"))
    lower = word.lower()
    if lower in ACRONYMS:
        return word.upper()
    if symbol := unit_spelling(word):
        return symbol
    if (lower in _SHORT_WORDS or lower == "capita") and len(word) > 1 and word != "US":
        return "US" if lower == "us" else lower
    if len(word) == 1 or (word.isupper() and len(word) < 4 + (not is_shouted) and not _is_plain(word, is_shouted)):
        return word
    if word in _TITLE_WORDS or (capital_is_meant and word.istitle() and is_proper_name(word)):
        return word
    stem, apostrophe, rest = word.partition("'")
    return (usual_spelling(stem) or (stem if len(stem) > 3 else stem.lower())) + apostrophe + rest


def _is_plain(capitals: str, is_shouted: bool) -> bool:
    """Whether a short word in capitals is an ordinary one, as "YEAR" and "AGE" are, and "ERA" is not."""
    return is_common_word(capitals) and (is_shouted or len(capitals) > 3 or capitals in ("AGE", "SEX", "DAY", "TAX"))


def _is_clear(word: str) -> bool:
    if "-" in word:
        return any(map(_is_clear, word.split("-")))
    if not word.isalpha():
        return not re.fullmatch(r"[A-Za-z]+\d\w*", word) or word.lower() in ACRONYMS or bool(re.match("[QH]", word))
    if len(word) < 3:
        return word.lower() in _SHORT_WORDS | ACRONYMS or bool(unit_spelling(word)) or word == "pH"
    is_pronounceable = len(word) > 5 and not word.isupper() and not re.search("[^aeiouy]{4}", word.lower())
    return word.lower() in ACRONYMS or is_pronounceable or bool(usual_spelling(word) or unit_spelling(word))
