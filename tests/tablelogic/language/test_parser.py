import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.strategies import any_forms
from tablelogic import FormError, parse


def test_every_dataset_form_round_trips(corpus):
    forms = [record["logic_str"] for records in corpus.values() for record in records]
    assert len(forms) == 11_562
    assert [form for form in forms if str(parse(form)) != form] == []


@given(any_forms)
def test_any_tree_round_trips(form):
    assert parse(str(form)) == form


@given(st.text(st.sampled_from("eq {};\\=true\n"), max_size=25))
def test_any_text_parses_stably_or_gets_a_position(text):
    try:
        form = parse(text)
    except FormError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert parse(str(form)) == form


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (
            "eq{ hop {argmax {all_rows ; score };attendance };5032}",
            "eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 }",
        ),
        ("ONLY {\n  ALL_ROWS\n}=True ", "only { all_rows } = true"),
        ("hop{all_rows;}", "hop { all_rows ; }"),
        (r"eq { a \; b ; \u2032 }", r"eq { a \; b ; \u2032 }"),
    ],
)
def test_forms_as_people_type_them(typed, printed):
    assert str(parse(typed)) == printed


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("", 0, "empty"),
        ("count", 5, "expected '{'"),
        ("eq { count { all_rows ; 2 }", 3, "never closed"),
        ("count { all_rows } }", 19, "closes nothing"),
        ("only { all_rows } = false", 18, "only '= true'"),
        ("eq { count { all_rows } 2 }", 24, "expected ';'"),
        ("eq { 2 count { all_rows } }", 5, "';' missing"),
        ("eq { { a } }", 5, "no operator"),
        ("count { " * 65 + "a" + " }" * 65, 512, "64 levels"),
        ("eq { " + "a" * 10_000 + " }", 10_000, "10,000"),
    ],
    ids=range(10),
)
def test_a_malformed_form_gets_its_position_and_cause(text, position, cause):
    with pytest.raises(FormError, match=cause) as caught:
        parse(text)
    assert caught.value.position == position


def test_the_deepest_form_allowed_parses():
    assert len(list(parse("count { " * 64 + "a" + " }" * 64).root.walk())) == 65


def test_trees_are_immutable():
    with pytest.raises(dataclasses.FrozenInstanceError):
        parse("count { all_rows }").root.text = "only"
