import pytest

from tablelogic import Table, describe, parse, realize
from tablelogic.writing.guard import guarded

BEAMS = ["Most of the matches had an attendance over 5000.", "Most of the clubs had an attendance over 5000."]


@pytest.mark.parametrize(("caption", "kept"), [("clubs", 1), ("matches", 0), ("1998 valley cup", 0), ("", 0)])
def test_rows_keep_the_noun_that_they_were_given(caption, kept):
    assert guarded(parse("most_greater { all_rows ; attendance ; 5000 }"), caption, BEAMS) == (BEAMS[kept], "model")


@pytest.mark.parametrize(("caption", "kept"), [("the harvest report", 1), ("the harvest harvest report", 0)])
def test_a_word_is_doubled_only_if_the_record_doubles_it(caption, kept):
    beams = [f"In the {words} report, the total number of crates was 918." for words in ("harvest harvest", "harvest")]
    assert guarded(parse("eq { sum { all_rows ; crates } ; 918 }"), caption, beams) == (beams[kept], "model")


def test_a_sentence_that_cannot_be_checked_comes_with_a_warning():
    with pytest.warns(UserWarning, match=r"count \{ 5 \}.* cannot be checked"):
        assert guarded(parse("eq { count { 5 } ; 3 }"), "", BEAMS) == (BEAMS[0], "model")


VOTERS = Table(["voter", "age", "party"], [[f"{name} Lee", 20 + 7 * at, "Green"] for at, name in enumerate("ABCDEF")])


@pytest.mark.parametrize(
    "invention",
    ["Most of the teams had an age above 30.", "Most happy voters had an age above 30.", "Most voters may be over 30."],
)
def test_for_a_table_the_guard_is_closed(invention):
    form, good = parse("most_greater { all_rows ; age ; 30 }"), "Most voters are older than 30."
    assert guarded(form, "", [invention, good], VOTERS) == (good, "model")
    assert guarded(form, "", [invention], VOTERS).source == "rules"


def test_describe_keeps_the_rules_sentence_where_a_model_adds_a_word():
    class Model:
        def __init__(self, opening):
            self.opening = opening

        def propose(self, records):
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
    assert guarded(parse(form), "", [garbled, good], TOWNS) == (good, "model")
