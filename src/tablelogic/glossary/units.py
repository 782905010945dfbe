"""Units as headers and cells show them."""

import re

from tablelogic import lexicon
from tablelogic.english.words import singular, word_set
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.columns import Column
from tablelogic.tables.numbers import SCALES

_CURRENCIES = {
    name: sign
    for sign, names in lexicon.mapping("units.currencies").items()
    for name in (sign, *names.split())
    if not name.startswith("pound")  # which may be a weight
}
TIME_UNITS = word_set("milliseconds ms seconds minutes hours days weeks months years")
# These are units wherever they end a header.
_UNITS = (
    {unit.lower(): unit for unit in word_set("mm cm km ft kg mg lb lbs oz ml mph mpg rpm ppm ppb psi bpm ms kcal cc")}
    | {unit.lower(): unit for unit in word_set("kW MW GW kWh MWh GWh TWh Hz kHz MHz GHz kB MB GB TB hPa mmHg dB hp")}
    | {unit: unit for unit in TIME_UNITS | word_set("miles meters metres feet inches grams tons tonnes acres knots")}
    | {unit: unit for unit in word_set("hectares liters litres gallons kilometers kilometres kilograms degrees %")}
    | {code: code.upper() for code in lexicon.words("units.currency_codes")}
    | {"pct": "%", "percent": "%", "percentage": "%", "kmh": "km/h", "kph": "km/h", "celsius": "°C", "fahrenheit": "°F"}
    | {"km2": "km²", "sqkm": "km²", "m2": "m²", "sqm": "m²", "m3": "m³", "sqft": "sq ft", "kelvin": "K"}
    | {"sec": "seconds", "secs": "seconds", "mins": "minutes", "hrs": "hours", "yrs": "years", "mi": "miles"}
    | _CURRENCIES
)
# These are units only after what they measure: "mass_g", but not "vitamin_g" or "temp_min".
_LENGTHS = word_set("height length width depth distance elevation altitude diameter radius")
_DURATIONS = word_set("duration time runtime delay wait latency length")
_SHORT_UNITS = (
    (_LENGTHS, {"m": "m", "in": "inches"}),
    (_DURATIONS, {"s": "seconds", "min": "minutes", "h": "hours", "hr": "hours"}),
    (word_set("mass weight fat protein sugar fiber"), {"g": "g", "t": "tonnes"}),
    (word_set("temperature"), {"c": "°C", "f": "°F", "k": "K"}),
)
_BRACKETED = {
    "m": "m",
    "g": "g",
    "s": "seconds",
    "min": "minutes",
    "h": "hours",
    "in": "inches",
    "°c": "°C",
    "°f": "°F",
}
_SCALE_WORDS = {"k": "thousand", "000": "thousand", "000s": "thousand", "m": "million", "mn": "million"}
_SCALE_WORDS |= {"mil": "million", "mln": "million", "b": "billion", "bn": "billion"}


def bracketed_unit(text: str) -> str:
    """Return the unit in a header's brackets, such as "$ million" for "in millions of USD", or "" for a remark."""
    text = re.sub(r"(?i)^(in|current|constant \d{4}) |\bof\b|['’]", "", text).strip()
    if text in ("K", "k", "M", "B"):
        return text  # a scale or a symbol, depending on what is measured
    if unit := _UNITS.get(text.lower().replace(" ", "")) or _BRACKETED.get(text.lower().replace(" ", "")):
        return unit
    parts = re.findall(rf"(?:us ?)?[{CURRENCY_SIGNS}]|[^\s{CURRENCY_SIGNS}]+", text.lower())
    scales = [scale for part in parts if (scale := scale_of(part))]
    units = [_UNITS[key] for part in parts if (key := part.replace(" ", "")) in _UNITS]
    if len(scales) == 1 and len(units) == len(parts) - 1 < 2:
        return _scaled("".join(units), scales[0])
    if re.fullmatch(r"(?i)km (square|2)|sq\.? ?km|square (km|kilomet\w+)", text):
        return "km²"
    if "%" in parts:
        return "%"  # "annual %", "% of GDP"
    is_symbolic = re.fullmatch(
        rf"(?:[^\W\d_]{{1,5}}|[{CURRENCY_SIGNS}]) ?/ ?[^\W\d_]{{1,4}}\d?|\w{{1,3}}[²³]|sq\.? \w+", text
    )
    return text.replace(" / ", "/") if is_symbolic else ""


def split_unit(words: list[str]) -> tuple[list[str], str]:
    """Return a header's words without the unit that ends them, and that unit."""
    rest, unit, scale = list(words), "", ""
    while len(rest) > 1 and rest[-2].lower() not in ("per", "of", "by") and not rest[-2].isdigit():
        last = rest[-1].lower()
        short = next((units[last] for nouns, units in _SHORT_UNITS if last in units and rest[-2].lower() in nouns), "")
        follows_currency = _UNITS.get(rest[-2].lower(), " ") in CURRENCY_SIGNS
        is_divisor = (
            not {"per", "/"}.isdisjoint(map(str.lower, rest)) and _UNITS.get(last, " ") not in f"%{CURRENCY_SIGNS}"
        )
        if is_divisor:
            break
        if not unit and (short or last in _UNITS):
            unit = short or _UNITS[last]
        elif not scale and (len(last) > 1 or follows_currency) and scale_of(last):
            scale = scale_of(last)
        else:
            break
        rest.pop()
    if len(rest) > 1 and (unit or scale) and rest[-1].lower() == "in":
        rest.pop()
    return rest, _scaled(unit, scale)


def is_unit(word: str) -> bool:
    return word.lower() in _UNITS


def unit_spelling(word: str) -> str:
    """Return a unit's symbol in its usual case, such as "MW" for "mw", or "" for any other word."""
    return unit if (unit := _UNITS.get(word.lower(), "")).lower() == word.lower() else ""


def is_money(unit: str) -> bool:
    return bool(unit) and (unit[0] in CURRENCY_SIGNS or unit[-1] in CURRENCY_SIGNS or bool(re.match("[A-Z]{3}", unit)))


def is_scale(unit: str) -> bool:
    return unit in SCALES


def unit_of_cells(column: Column) -> str:
    if column.sample is None or column.sample.suffix == "th":
        return ""
    shown = (column.sample.prefix + column.sample.suffix).strip()
    return _UNITS.get(shown.lower(), shown)


def scale_of(word: str) -> str:
    return _SCALE_WORDS.get(word) or (singular(word) if singular(word) in SCALES else "")


def _scaled(unit: str, scale: str) -> str:
    return " ".join(filter(None, (unit, scale) if is_money(unit) else (scale, unit)))
