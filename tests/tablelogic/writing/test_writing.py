import pytest

from tablelogic import InputError
from tablelogic.writing import Rules, write

RECORDS = [{"logic_str": f"eq {{ {operator} {{ all_rows ; wins }} ; 5 }}"} for operator in ("avg", "median", "max")]


class Echo:
    def __init__(self, *analytic_operators):
        self.analytic_operators = analytic_operators

    def propose(self, records, confident_only):
        return [[record["logic_str"].split()[2]] for record in records]


@pytest.mark.parametrize(
    ("model", "second"),
    [(Echo(), ("The median number of wins across all entries was 5.", "rules")), (Echo("median"), ("median", "model"))],
)
def test_a_model_words_only_the_operators_that_it_was_trained_on(model, second):
    assert write(RECORDS, model, guard=False) == [("avg", "model"), second, ("max", "model")]


def test_the_guard_is_on_unless_it_is_turned_off():
    assert write(RECORDS, Echo("median")) == write(RECORDS, Rules())


def test_a_bad_record_keeps_its_place():
    first, error, last = write([RECORDS[0], {"logic_str": "count { 5 }"}, RECORDS[2]], Rules())
    assert isinstance(error, InputError)
    assert (first.source, last.source) == ("rules", "rules")
