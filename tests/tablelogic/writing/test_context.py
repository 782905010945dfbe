import pytest

from tablelogic import InputError, Table, realize
from tablelogic.writing import Rules, write

TABLE = Table(["Player", "Height_cm"], [["Ann", "170"], ["Bo", "181"], ["Cy", "165"]])
FORM = "most_greater { all_rows ; Height_cm ; 168 }"


class Model:
    def __init__(self, reads_context=False):
        self.reads_context = reads_context

    def propose(self, records, confident_only):
        self.asked = records
        return [["nonsense ."] for _ in records]


@pytest.mark.parametrize(("reads_context", "topic"), [(True, None), (False, "players")])
def test_a_model_is_told_what_the_glossary_knows(reads_context, topic):
    model = Model(reads_context)
    (sentence,) = write([{"logic_str": FORM}], model, table=TABLE)
    (asked,) = model.asked
    assert asked.pop("topic", None) == topic
    assert asked == {
        "logic_str": "most_greater { all_rows ; height ; 168 }",
        "rows": "players",
        "units": {"height": "cm"},
        "style": "natural",
    }
    assert sentence == (realize(FORM, table=TABLE), "rules")


def test_only_a_model_that_reads_context_is_told_of_a_records_own_table():
    record = {"logic_str": FORM, "table_header": TABLE.header, "table_cont": TABLE.rows}
    older, newer = Model(), Model(reads_context=True)
    write([record], older), write([record], newer)
    assert older.asked == [record | {"style": "natural"}]
    assert newer.asked[0]["units"] == {"height": "cm"}


@pytest.mark.parametrize("proposer", [Rules(), Model()])
def test_the_rules_keep_the_noun_and_the_style(proposer):
    record = {"logic_str": "eq { count { filter_eq { all_rows ; fuel ; Gas } } ; 12 }", "rows": "boats"}
    natural, dataset = (one.text for one in write([record, record | {"style": "dataset"}], proposer))
    assert "12 boats" in natural and "Gas" in natural
    assert dataset == natural.lower().replace(".", " .")


@pytest.mark.parametrize("proposer", [Rules(), Model()])
def test_a_column_that_the_table_lacks_fails_only_its_record(proposer):
    bad, good = write([{"logic_str": FORM.replace("Height_cm", "age")}, {"logic_str": FORM}], proposer, table=TABLE)
    assert isinstance(bad, InputError) and "age" in str(bad)
    assert good.source == "rules"


def test_fields_that_a_user_has_for_other_ends_change_nothing():
    records = [{"logic_str": FORM, "rows": rows, "style": "formal", "units": 3} for rows in (12, "12", [["a"]], " ")]
    model = Model()
    assert {one.text for one in write(records, model)} == {realize(FORM)}
    assert model.asked == [record | {"style": "natural"} for record in records]


def test_a_column_that_is_called_what_the_rows_are_names_them():
    record = {"rows": "varieties", "logic_str": "eq { hop { argmax { all_rows ; yield } ; variety } ; Russet }"}
    (written,) = write([record], Rules())
    assert written.text == "Russet had the highest yield."
