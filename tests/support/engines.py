"""A table with what engines disagree about, and what a user sees of a table."""

import csv
import warnings
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest

from tablelogic import describe
from tablelogic.description import KINDS
from tablelogic.glossary.overrides import as_yaml

CARRIERS = ["O'Neil; Sons", 'The "Lark"', "Über ${env:HOME} 100%", "back\\slash --", "Kite"]
POSTGRES, SPARK = (pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("postgres", "spark"))


def orders(size):
    """With empty cells, ties, decimals, mixed case, and quotes and semicolons in names and values."""
    rng = Random(0)
    carriers = rng.choices(range(5), (5, 3, 2, 1, 1), k=size)
    days = sorted(rng.randrange(1096) for _ in range(size))
    distances = [round(rng.uniform(1, 400) + 60 * carrier, 3) for carrier in carriers]
    spellings = (str, str, str.upper, lambda name: f" {name.lower()} ")
    return {
        "Customer": [f"{rng.choice(['Zoë', 'Strauß', 'd’Arc', 'Lee; Jr'])} {row}" for row in range(size)],
        "Date": [date(2021, 1, 1) + timedelta(day) for day in days],
        'Carrier\'s "name"; --': [
            rng.choice(spellings if row > 50 else [str])(CARRIERS[at]) for row, at in enumerate(carriers)
        ],
        "Region": [rng.choice(["North", "NORTH", "South", "East", None, "n/a"]) for _ in range(size)],
        "Revenue": [None if rng.random() < 0.2 else Decimal(rng.randrange(100, 9000 + 40 * day)) / 100 for day in days],
        "Distance (km)": distances,
        "Delay": [distance / 9 + rng.gauss(0, 9) for distance in distances],
        "Items": [rng.randint(1, 20) for _ in range(size)],
        "Late": [rng.random() < 0.1 + 0.4 * (carrier == 1) for carrier in carriers],
        "Updated": [datetime(2024, 2, 1) + timedelta(seconds=rng.randrange(5_000_000)) for _ in range(size)],
    }


def write_csv(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def told(open_table, n=10):
    """The warnings, the glossary, and the statements with their forms."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        statements = describe(table := open_table(), n, kinds=KINDS)
    said = [str(one.message).rpartition(".csv")[2] for one in caught if one.category.__name__ == "TableWarning"]
    return said, as_yaml(table.glossary).splitlines(), [(one.text, str(one.form)) for one in statements]
