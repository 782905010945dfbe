import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablelogic.language.forms import Form, call, leaf
from tablelogic.writing.spelling import Spelling


def can_write(word):
    return word.isascii() and not {"<", "{", "}", "~", "\\"} & set(word)


def spelling_of(*values, caption="", column="Home_Team"):
    claims = [call("most_eq", "all_rows", column, value) for value in values]
    spelling = Spelling(Form(call("and", claims[0], claims[-1])), caption, can_write)
    return spelling, [claim.args[2].text for claim in spelling.form.root.args]


@pytest.mark.parametrize(
    "value",
    [
        "Peña",
        "Łódź",
        "東京",
        "½",
        "3½",
        "<5",
        "2008 - 09",
        "2008–09",
        "$1,234.50",
        "O'Neil (Jr.)",
        "A",
        "No",
        "C++",
        "İzmir",
    ],
)
def test_a_value_comes_back_as_it_went_in(value):
    spelling, (shown, _) = spelling_of(value)
    assert can_write(shown) and shown == shown.lower()
    assert spelling.restore(f"a team had {shown} , not a draw .") == f"A team had {value}, not a draw."


values = st.text("aAbñN東½<5-,.($ ", min_size=1, max_size=7).map(lambda text: leaf(text).text)


@given(values.filter(lambda text: any(map(str.isalnum, text))), values.filter(lambda text: any(map(str.isalnum, text))))
def test_two_values_never_become_one(first, second):
    spelling, shown = spelling_of(first, second)
    assert (shown[0] == shown[1]) == (first == second)
    assert spelling.restore(f"when {shown[0]} met {shown[1]} today .") == f"When {first} met {second} today."


def test_the_datasets_style_is_kept_and_its_spacing_restored():
    spelling, shown = spelling_of("2008 - 09", "ozoliņa", caption="1998 cup", column="season")
    assert shown == ["2008 - 09", "ozolina"]
    assert (
        spelling.restore("ozolina won in 2008-09 , in the 1998 cup .") == "ozoliņa won in 2008 - 09 , in the 1998 cup ."
    )


def test_capitals_reach_single_words_but_not_the_sentences_own():
    spelling, _ = spelling_of("eBay", "Acme Inc.", caption="The Valley Cup", column="GDP (US)")
    restored = spelling.restore("ebay had the cup 's top gdp , ahead of acme inc. .")
    assert restored == "eBay had the Cup's top GDP, ahead of Acme Inc."


def test_a_value_is_not_found_inside_a_longer_number():
    spelling, _ = spelling_of("1 5", "5", caption="cup", column="score")
    assert spelling.restore("15 of 1.5 .") == "15 of 1.5 ."


def test_a_reference_is_shown_with_the_same_stand_ins():
    spelling, shown = spelling_of("東京", "A")
    assert spelling.shown_sentence("Only 東京 got an A.") == f"only {shown[0]} got an {shown[1]} ."
