import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablelogic.writing.glossed import Glossed


def glossed(form, quoted_by=None, **fields):
    return Glossed({"logic_str": form, **fields}, str.isascii, quoted_by)


def text_of(one):
    return "".join(piece.text for piece in one.pieces())


def test_the_input_has_the_style_the_noun_and_each_unit_once():
    form = "greater { max { all_rows ; Power } ; median { all_rows ; Power } }"
    one = glossed(form, topic="Spring Fleet", rows="SUVs", units={"Power": "kW", "Mass": "kg"})
    assert text_of(one) == "natural; suvs; spring fleet; more highest power [kw]; median power;"
    assert one.restore("in spring fleet , suvs differ in kw .") == "In Spring Fleet, SUVs differ in kW."


def test_the_noun_comes_from_the_records_table_unless_it_is_stated():
    table = {"table_header": ["player", "goals"], "table_cont": [["Ann", "3"], ["Bo", "1"], ["Cy", "2"]]}
    nouns = [text_of(glossed("only { all_rows }", **table, **own)) for own in ({}, {"rows": "kid"}, {"rows": ""})]
    assert nouns == [f"natural; {noun}; ; only" for noun in ("players", "kids", "")]


def test_a_subtree_that_recurs_is_written_once_and_its_label_is_the_same_node():
    groups = "group_sum { all_rows ; city ; sales }"
    city = f"hop {{ argmax {{ {groups} ; sales }} ; city }}"
    one = glossed(f"and {{ eq {{ {city} ; Hull }} ; eq {{ max {{ {groups} ; sales }} ; 9 }} }}")
    assert text_of(one).endswith("highest A= group total city; sales; sales; city; hull; equal highest A sales; 9;")
    label, reference = (piece for piece in one.pieces() if piece.text.startswith(" A"))
    assert label.node == reference.node and label.parent != reference.parent


def test_a_column_that_is_named_like_an_analytic_operator_is_quoted():
    assert text_of(glossed("median { all_rows ; share }")).endswith('median "share;')


@pytest.mark.parametrize(
    ("value", "shown", "sentence", "written"),
    [
        ("1234567", "21000", "It was 1,234,567.", "it was 21,000 ."),
        ("90210", "21000", "It was 90210.", "it was 21000 ."),
        ("-48213.5", "-21000", "It was 48,213.5 lower.", "it was 21,000 lower ."),
        ("33.98879611%", "33.1 %", "It was 33.98879611%.", "it was 33.1 % ."),
        ("1998", "1998", "It was 1998.", "it was 1998 ."),
        ("24", "24", "It was 24% of it.", "it was 24 % of it ."),
        ("No", "no", "No one did.", "no one did ."),
        ("Gen Edw L Logan Intl", "milo", "Gen Edw L Logan Intl's was.", "milo 's was ."),
        ("the ends of the earth", "milo", "The ends of the earth won.", "milo won ."),
    ],
)
def test_long_values_go_by_stand_ins_and_come_back(value, shown, sentence, written):
    one = glossed(f"all_eq {{ all_rows ; a ; {value} }}")
    assert text_of(one).endswith(f"a; {shown};")
    assert one.shown_sentence(sentence) == written
    assert one.restore(written) == sentence


@given(st.lists(st.decimals(0, 10**9, places=2) | st.integers(0, 30_000), min_size=2, max_size=2, unique=True))
def test_two_numbers_never_share_a_stand_in(numbers):
    one = glossed("all_eq {{ filter_eq {{ all_rows ; a ; {} }} ; b ; {} }}".format(*numbers), topic="Top 21,000")
    sentence = "In Top 21,000, {} gave {}.".format(*numbers)
    if 21_000 not in numbers:
        assert one.restore(one.shown_sentence(sentence)) == sentence


def test_a_value_that_a_training_sentence_rewords_keeps_its_own_text():
    one = glossed("all_eq { filter_eq { all_rows ; a ; 120000 } ; b ; 54321 }", quoted_by="120 thousand gave 54,321.")
    assert text_of(one).endswith("a; 120000; b; 21000;")


def test_the_dataset_style_is_lower_case_whatever_the_form_has():
    one = glossed("all_eq { all_rows ; a ; The Ends (of the Earth) }", style="Dataset")
    assert one.restore("all were milo .") == "all were the ends ( of the earth ) ."
