import pytest

from tablelogic.glossary.headers import in_running_text


@pytest.mark.parametrize(
    ("header", "text"),
    [
        ("Home_Team", "home team"),
        ("Length of Stay", "length of stay"),
        ("Qty on Hand", "qty on hand"),
        ("Exports to Canada and beyond", "exports to Canada and beyond"),
        ("UNIT PRICE", "unit price"),
        ("MSRP", "MSRP"),
    ],
)
def test_a_header_keeps_only_the_capitals_that_mean_something(header, text):
    assert in_running_text(header) == text
