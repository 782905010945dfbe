"""Small words, and the words that may stand for a column, a value or a unit."""

from collections.abc import Iterable

from tablelogic.checking.tagging.tokens import stem
from tablelogic.english.words import PREPOSITIONS, word_set
from tablelogic.lexicon import CURRENCY_SIGNS

FUNCTION_WORDS = PREPOSITIONS | word_set("the a an and or s de la el is was were are their its his her that")
APPROXIMATIONS = word_set("about approximately around roughly nearly almost just slightly only exactly")
CURRENCIES = frozenset(CURRENCY_SIGNS)
AUXILIARIES = word_set("is was are were has had have did does do")

# Cells that say that there is nothing, which any negation can say.
BLANKS = word_set("n/a na none nil unknown")

_SYNONYMS = (
    "attendance crowd people spectators fans audience attended attendees drew draw",
    "viewers viewership viewed watched audience people views viewing",
    "enrollment enrolment students enrolled roll",
    "population people inhabitants populous populated residents",
    "points pts score scored scoring",
    "goals scorer",
    "wins won win victories winning w",
    "losses lost loss defeats lose l",
    "draws drawn drew ties tied",
    "played games matches",
    "apps appearances caps games matches",
    "money earnings prize earned purse paid",
    "capacity seats seating hold",
    "height tall high elevation",
    "length long distance duration",
    "weight weigh heavy",
    "age old",
    "salary earn pay paid wage",
    "rank place position pos finish finished ranked placed",
    "pick drafted overall selected",
    "frequency mhz khz fm",
    "price cost expensive",
    "td tds touchdowns",
    "total medals",
    "total score",
    "pop population",
    "duration time",
    "area size",
    "founded established",
    "avg average",
    "% percent percentage pct",
    "floors stories storeys",
    "erp power watts",
    "against conceded allowed",
    "person people",
    "stolen stole steal",
    "birth born",
    "wkts wickets",
    "yds yards",
    "rebs rebounds",
    "asts assists",
    "agg aggregate",
    "rec receptions catches",
    "att attempts",
    "inns innings",
    "marriage married wed",
    "death died dying",
    "start began begin begun",
    "earnings earner",
    "yards yardage",
)
_COLUMN_SYNONYMS: dict[str, set[str]] = {}
for _group in _SYNONYMS:
    _stems = {stem(word) for word in _group.split()}
    for _stem in _stems:
        _COLUMN_SYNONYMS.setdefault(_stem, set()).update(_stems)

# Naming one of a set rules out the others: "home score" is not "away score".
_CONTRASTS = [
    [set(map(stem, member.split("/"))) for member in members.split()]
    for members in (
        "home away",
        "men women",
        "male female",
        "gold silver bronze total",
        "wins/won losses/lost draws/drawn played",
        "min max",
        "start end",
        "upper lower",
        "for against",
    )
]

VALUE_SYNONYMS = {
    "w": ("win", "won", "victory"),
    "win": ("won", "victory"),
    "won": ("win",),
    "winner": ("win", "won"),
    "l": ("loss", "lost", "lose", "defeat"),
    "loss": ("lost", "lose", "defeat"),
    "lost": ("loss", "lose"),
    "lose": ("loss", "lost"),
    "d": ("draw", "drew"),
    "h": ("home",),
    "a": ("away",),
    "nil": ("none", "no", "zero"),
    "sf": ("semifinal", "semi final"),
    "qf": ("quarterfinal", "quarter final"),
    "dnf": ("not finish",),
    "dnq": ("not qualify",),
    "dnp": ("not play",),
    "ny": ("new york",),
    "ko": ("knockout",),
    "tko": ("technical knockout",),
    "ot": ("overtime",),
    "united states": ("us", "usa", "u s", "america", "american"),
    "usa": ("us", "united states", "american"),
    "united kingdom": ("uk", "british", "britain"),
    "france": ("french",),
    "norway": ("norwegian",),
    "spain": ("spanish",),
    "england": ("english",),
    "netherlands": ("dutch",),
}

_SPELLINGS = (
    "% percent pct percentage, $ dollar dollars usd, € euro euros eur, £ pound pounds gbp, ¥ yen jpy, "
    "₹ rupees inr, kg kgs kilogram kilograms kilos, lb lbs pound pounds, g gram grams, mg milligrams, "
    "oz ounces, t ton tons tonnes, m metre metres meter meters, km kilometre kilometres kilometer kilometers, "
    "cm centimetres centimeters, mm millimetres millimeters, ft foot feet, inch inches, mi mile miles mph, "
    "yd yds yard yards, s sec second seconds, m min mins minute minutes, h hr hrs hour hours, d day days, "
    "week weeks, month months, year years yrs, khz kilohertz, mhz megahertz, ghz, w watt watts, "
    "kw kilowatts, mw megawatts, kwh, mwh, gwh, c celsius, f fahrenheit, acre acres, ha hectares, "
    "l litres liters, ml, gallons, kb, mb, gb"
)
_UNITS = [word_set(spellings) for spellings in _SPELLINGS.split(", ")]


def units_of(words: Iterable[str]) -> set[frozenset[str]]:
    """The units that any of these words may mean, each as all its spellings."""
    return {unit for word in words for unit in _UNITS if word in unit}


def synonyms_of(key: str) -> set[str]:
    return _COLUMN_SYNONYMS.get(key, set())


def contrasts_of(keys: set[str]) -> tuple[set[str], set[str]]:
    """The words that tell a column from its like, and those that would make it another."""
    telling: set[str] = set()
    rivals: set[str] = set()
    for members in _CONTRASTS:
        if any(keys & member for member in members):
            for member in members:
                (telling if keys & member else rivals).update(member)
    return telling, rivals - {"for", "total"}  # these two are too common to rule anything out
