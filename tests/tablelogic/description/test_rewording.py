import pytest

from tablelogic import Table, parse
from tablelogic.description.rewording import is_for_a_model

QUESTION = "How often do you travel by train?"
TABLE = Table(
    ["Passenger", "Survived", "Late", "USREC", QUESTION],
    [[f"Passenger {n}", n % 2, ("yes", "no")[n % 3 > 0], int(n < 4), ("Often", "Never")[n > 7]] for n in range(20)],
)


@pytest.mark.parametrize(
    ("column", "cell", "is_asked"),
    [("Survived", 1, True), ("Late", "yes", True), ("USREC", 1, False), (QUESTION, "Often", False)],
)
def test_a_model_is_asked_only_about_columns_that_their_names_explain(column, cell, is_asked):
    assert is_for_a_model(parse(f"most_eq {{ all_rows ; {column} ; {cell} }}"), TABLE) is is_asked
