"""Every kind of statement of `compare` passes the checker, and no corrupted one does."""

import re
from datetime import date
from itertools import combinations

import pytest

from tablelogic import Table, check, compare

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
USUAL = {"Tyne": 9_000, "Wear": 12_000, "Tees": 8_200, "Ouse": 11_000}
SUMMED = {"columns": {"Total": {"aggregate": "sum"}}}
PARTS = {
    "figure": (r"(?<![\w.,])(?!2024)\d(?:[\d,.]*\d)?", lambda text: f"{int(text[0]) % 7 + 2}{text[1:]}"),
    "period": ("July|August", lambda _: "March"),
    "group": ("Tyne|Wear|Tees|Ouse|Aire|Avon|Web|Shop|the other stores|the rest", lambda _: "Severn"),
}
OPPOSITES = {"rose": "fell", "rise": "fall", "up": "down", "new": "gone", "increase": "decrease", "average": "median"}
OPPOSITES |= {other: word for word, other in OPPOSITES.items()} | {"total": "average", "sales": "costs"}


def panel(*months, measure="Sales ($)", **options):
    rows = [[f"2024-0{9 - len(months) + at}", *one] for at, month in enumerate(months) for one in month.items()]
    return Table(["Month", "Store", measure], rows, **options)


def log(july, august):
    rows = [
        [date(2024, month, 1 + at % 31), channel, amount + at % 5, at % 10 < late]
        for month, mix in ((7, july), (8, august))
        for channel, count, amount, late in mix
        for at in range(count)
    ]
    return Table(["Date", "Channel", "Amount", "Late"], rows, glossary={"rows": "order"})


TABLES = {
    "accounted for": panel(USUAL, USUAL | {"Tyne": 3_400, "Wear": 6_700, "Tees": 8_100}),
    "all of": panel(USUAL, USUAL | {"Tyne": 99_000}, measure="Sales"),
    "The total fell": panel(USUAL, USUAL | {"Tyne": 3_400}, measure="Total", glossary=SUMMED),
    "a net fall": panel(USUAL, USUAL | {"Tyne": 3_400, "Wear": 12_600}),
    "no net change": panel(USUAL, USUAL | {"Tyne": 3_000, "Wear": 18_000}),
    "spread across": panel(USUAL, {"Tyne": 10_900, "Wear": 14_400, "Tees": 9_700, "Ouse": 13_500}),
    "was gone": panel(USUAL, {"Tyne": 9_000, "Wear": 12_000, "Tees": 8_200, "Aire": 25_000, "Avon": 300}),
    "change of mix": log([("Web", 40, 20, 1), ("Shop", 160, 100, 1)], [("Web", 160, 24, 1), ("Shop", 40, 97, 1)]),
    "were late rose": log([("Web", 90, 50, 1), ("Shop", 99, 50, 2)], [("Web", 140, 50, 8), ("Shop", 70, 50, 1)]),
}


def edited(text, *edits):
    for match, new in sorted(edits, key=lambda edit: -edit[0].start()):
        text = text[: match.start()] + new + text[match.end() :]
    return text


def corruptions(text):
    for pattern, changed in PARTS.values():
        found = list(re.finditer(pattern, text))
        yield from (edited(text, (one, changed(one[0]))) for one in found)
        pairs = [] if "the same" in text else combinations(found, 2)  # which holds either way round
        yield from (edited(text, (a, b[0]), (b, a[0])) for a, b in pairs if a[0] != b[0])
    for word in re.finditer(rf"\b({'|'.join(OPPOSITES)})\b", text, re.IGNORECASE):
        yield edited(text, (word, OPPOSITES[word[0].lower()]))


@pytest.mark.parametrize("words", TABLES)
def test_statements_pass_and_their_corruptions_fail(words):
    statements = compare(table := TABLES[words])
    assert words in str(statements)
    for one in statements:
        assert check(one.form, one.text, table=table).problems == (), one.text
        assert [text for text in corruptions(one.text) if check(one.form, text, table=table)] == []


@pytest.mark.parametrize(
    ("text", "is_right"),
    [
        ("Total sales dropped to $35,200 in August 2024 from $40,200 in July 2024, down 12%.", True),
        ("Total sales dropped from $35,200 in August 2024 to $40,200 in July 2024, down 12%.", False),
        ("Total sales dropped to $40,200 in July 2024 from $35,200 in August 2024, down 12%.", False),
        ("Total sales did not fall from $40,200 in July 2024 to $35,200 in August 2024, down 12%.", False),
    ],
)
def test_either_period_may_come_first(text, is_right):
    assert check(compare(table := TABLES["a net fall"])[0].form, text, table=table).ok == is_right
