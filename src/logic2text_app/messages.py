"""Rewords the library's messages, which speak of flags and glossary files, in the words of the page's controls."""

import re

from tablelogic.glossary.meanings import Role
from tablelogic.tables.conventions import ReadAs

CORRECTIONS = "Correct what the rows and columns mean"
READ_AS = "Its cells are"
ROLES = {
    Role.LABEL: "the name of a row",
    Role.CATEGORY: "a category",
    Role.FLAG: "a yes or no",
    Role.TIME: "a date or time",
    Role.MEASURE: "an amount",
    Role.IDENTIFIER: "a code or ID",
    Role.TEXT: "free text",
    Role.IGNORE: "nothing to mention",
}
READINGS = {
    ReadAs.TEXT: "text",
    ReadAs.LITERAL: "text, even NA and NULL",
    ReadAs.NUMBER: "numbers, even 007 and -999",
    ReadAs.DATE: "dates, even 20240131",
    ReadAs.YEAR: "years",
    ReadAs.TIME_OF_DAY: "times of day",
    ReadAs.HOURS: "hours and minutes",
    ReadAs.MINUTES: "minutes and seconds",
    ReadAs.SCALED: "numbers where 5K is 5,000",
    ReadAs.UNSCALED: "numbers where K or M is a unit",
    ReadAs.NONZERO: "numbers where 0 is no value",
}

_QUOTED = r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_FLAG = re.compile(rf"{_QUOTED}|(?<![\w-])(--[a-z][a-z-]+)")
_SENTENCE = re.compile(rf"(?:{_QUOTED}|.)+?(?:[.?](?= [A-Z])|$)", re.DOTALL)
_WHERE_TO_SAY = f"under “{CORRECTIONS}”"
_REWORDINGS = {
    rf"^glossary, column (?:{_QUOTED})(, \w+)?: (?=[a-z]+ (?!cannot apply))": "",
    r"^glossary, ": "",
    r"(give the column|set the column's) read_as(: \w+)? in a glossary( \(--glossary\))?": f"say so {_WHERE_TO_SAY}",
    r"say how to read them with read_as": f"say so at “{READ_AS}”",
    r" To have it, name both under `durations:` in a glossary\.": "",
    r"A glossary can give it another": f"You can change that {_WHERE_TO_SAY}",
    r"Name one in a glossary \(time: COLUMN\), or pass two tables": f"Name one {_WHERE_TO_SAY}, or drop a later table",
    r",? (with --period and --against|as in --period week)": "",
    r"A glossary could say": "It would help to say",
    r" See `logic2text glossary`\.| \((rows:|name:|aggregate: sum)\)": "",
    r", such as \{role: flag, yes: \w+\}|, and quotes(?=, such as)": "",
    r" \(--[a-z-]+\)": "",
    **{rf"have the role {role}\b": f"be {wording}" for role, wording in ROLES.items()},
    **{rf"whose role is {role}\b": f"which is taken for {wording}" for role, wording in ROLES.items()},
}


def flags_in(message: str) -> list[str]:
    """Return the flags that a message names outside its quoted cells."""
    return list(filter(None, _FLAG.findall(message)))


def for_visitors(message: str) -> str:
    """Keep a message's cause and its quoted cells, and drop or reword the advice that only suits a command line."""
    for pattern, wording in _REWORDINGS.items():
        message = _replace_unquoted(pattern, wording, message)
    cause, *advice = _SENTENCE.findall(message) or [""]
    cause = _FLAG.sub(lambda found: f"the {found[1][2:].replace('-', ' ')}" if found[1] else found[0], cause)
    return cause + "".join(sentence for sentence in advice if not flags_in(sentence))


def _replace_unquoted(pattern: str, wording: str, message: str) -> str:
    return re.sub(rf"({_QUOTED})|{pattern}", lambda found: found[1] or wording, message)
