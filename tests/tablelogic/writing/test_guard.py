import pytest

from tablelogic import InputError, Table, describe, realize
from tablelogic.writing import write

MORE = (
    "greater { hop { filter_eq { all_rows ; club ; leeds } ; wins } ; "
    "hop { filter_eq { all_rows ; club ; york } ; wins } }"
)


class Beams:
    analytic_operators = ("filter_empty",)

    def __init__(self, beams, is_confident=True):
        self.beams, self.is_confident = beams, is_confident

    def propose(self, records, confident_only):
        return [self.beams if self.is_confident or not confident_only else [] for _ in records]


def guarded(form, beams, table=None, **fields):
    return write([{"logic_str": form, **fields}], Beams(beams), table=table)[0]


def test_the_guard_takes_the_first_good_candidate_or_the_rules():
    good, bad = "leeds won more than york.", "york had more wins than leeds."
    assert guarded(MORE, [bad, good]) == (good, "model")
    assert guarded(MORE, [bad]) == ("Leeds had more wins than york.", "rules")


def test_the_rules_speak_where_the_model_is_unsure():
    unsure, records = Beams(["leeds won more than york."], is_confident=False), [{"logic_str": MORE}]
    assert [write(records, unsure, guard)[0].source for guard in (True, False)] == ["rules", "model"]


@pytest.mark.parametrize(
    ("fields", "ending"),
    [({}, "york."), ({"sent": "Leeds won."}, "york."), ({"sent": "leeds won ."}, " ."), ({"style": "dataset"}, " .")],
)
def test_the_datasets_style_needs_asking_for_or_a_reference_in_it(fields, ending):
    assert guarded(MORE, ["nonsense ."], topic="1998 cup", **fields).text.endswith(ending)


def test_a_model_cannot_turn_a_value_into_a_claim():
    assert guarded("avg { all_rows ; mass }", ["The average mass is the same."]).source == "rules"


def test_with_the_guard_an_ill_typed_form_is_an_error_for_its_record_alone():
    records, model = [{"logic_str": "eq { count { 5 } ; 3 }"}, {"logic_str": MORE}], Beams(["Anything."])
    error, sentence = write(records, model)
    assert isinstance(error, InputError) and "count" in str(error)
    assert sentence.source == "rules"
    assert write(records, model, guard=False)[0] == ("Anything.", "model")


VOTERS = Table(["voter", "age", "party"], [[f"{name} Lee", 20 + 7 * at, "Green"] for at, name in enumerate("ABCDEF")])


@pytest.mark.parametrize(
    "invention",
    ["Most of the teams had an age above 30.", "Most happy voters had an age above 30.", "Most voters may be over 30."],
)
def test_for_a_table_the_guard_is_closed(invention):
    form, good = "most_greater { all_rows ; age ; 30 }", "Most voters are older than 30."
    assert guarded(form, [invention, good], VOTERS) == (good, "model")
    assert guarded(form, [invention], VOTERS).source == "rules"


def test_describe_keeps_the_rules_sentence_where_a_model_adds_a_word():
    class Model:
        def __init__(self, opening):
            self.opening = opening

        def propose(self, records, confident_only):
            return [[f"{self.opening}, {realize(record['logic_str'], table=VOTERS)}"] for record in records]

    assert "model" in {one.source for one in describe(VOTERS, writer=Model("Overall"))}
    assert describe(VOTERS, writer=Model("Sadly")) == describe(VOTERS)


TOWNS = Table(
    ["town", "stance", "avg_tp", "wins", "note"],
    [
        ["Lafayette, IN", "Denied", 210, 9, "Late"],
        ["Iowa City, IA", "Denied", 180, 4, ""],
        ["12-Rivière-des-Prés", "Accepted", 90, 2, "Late"],
        ["Winchester, VA", "Denied", 150, 7, "Early"],
    ],
)
MOST_WINS = "eq { hop { argmax { all_rows ; wins } ; town } ; Lafayette, IN }"
MORE_WINS = (
    "and { greater { hop { filter_eq { all_rows ; town ; Lafayette, IN } ; wins } ; "
    "hop { filter_eq { all_rows ; town ; Iowa City, IA } ; wins } } ; "
    "and { eq { hop { filter_eq { all_rows ; town ; Lafayette, IN } ; wins } ; 9 } ; "
    "eq { hop { filter_eq { all_rows ; town ; Iowa City, IA } ; wins } ; 4 } } }"
)


@pytest.mark.parametrize(
    ("form", "garbled", "good"),
    [
        (MOST_WINS, "Lafayette, IN IN had the most wins.", "Lafayette, IN had the most wins."),
        (
            "eq { hop { argmin { all_rows ; wins } ; town } ; 12-Rivière-des-Prés }",
            "12 - Rivière - Rivière - des - Prés had the fewest wins.",
            "12-Rivière-des-Prés had the fewest wins.",
        ),
        ("most_eq { all_rows ; stance ; Denied }", "Most towns were Denied.", "The stance was Denied in most towns."),
        (
            MORE_WINS,
            "Lafayette, IN had more wins than Iowa City, IA, 9 or 4.",
            "Lafayette, IN had more wins than Iowa City, IA, 9 against 4.",
        ),
        (
            "and { eq { count { filter_eq { all_rows ; note ; Late } } ; 2 } ; "
            "eq { count { filter_empty { all_rows ; note } } ; 1 } }",
            "The note was Late for 2 towns; this includes 1 town with no note.",
            "The note was Late for 2 towns; 1 town had no note.",
        ),
    ],
)
def test_for_a_table_a_garbled_sentence_gives_way_to_the_next(form, garbled, good):
    assert guarded(form, [garbled, good], TOWNS) == (good, "model")
