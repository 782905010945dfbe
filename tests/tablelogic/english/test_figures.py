from decimal import Decimal

import pytest

from tablelogic.english.figures import rounded, rounded_percentage, written


@pytest.mark.parametrize(
    ("amount", "unit", "text"),
    [
        ("3.25513157894737", "", "3.26"),
        ("858502159353", "", "859 billion"),
        ("21933.4", "", "21,933"),
        ("999999999", "", "1.00 billion"),
        ("2000000", "$", "$2 million"),
        ("-3.5", "$", "-$3.50"),
        ("1742000", "$ million", "$1,742,000 million"),
        ("0.000012345", "mm", "0.0000123 mm"),
        ("1", "minutes", "1 minute"),
        ("41.26", "%", "41.3%"),
    ],
)
def test_figures_are_written_as_an_editor_would(amount, unit, text):
    assert written(rounded(Decimal(amount), unit), unit) == text


@pytest.mark.parametrize(
    ("exact", "shown"), [("24.4", "24"), ("0.234", "0.23"), ("99.7", "99.7"), ("-99.96", "-99.96"), ("100", "100")]
)
def test_a_percentage_never_rounds_to_none_or_all(exact, shown):
    assert str(rounded_percentage(Decimal(exact))) == shown
