import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.strategies import typed_nodes
from tablelogic import check, parse
from tablelogic.language.forms import leaves_of
from tablelogic.language.operators import Kind
from tablelogic.realization import Realizer

WON = "filter_eq { all_rows ; result ; won }"


@pytest.mark.parametrize(
    ("form", "sentence"),
    [
        (f"eq {{ count {{ {WON} }} ; 3 }}", "The result was won three times."),
        (
            f"and {{ only {{ {WON} }} ; eq {{ hop {{ {WON} ; year }} ; 1997 }} }}",
            "1997 was the only year where the result was won.",
        ),
        (
            "eq { hop { argmax { all_rows ; score } ; club } ; Hull }",
            "Hull was the club with the highest score.",
        ),
        (
            "not_eq { hop { argmax { all_rows ; score } ; result } ; won }",
            "The result for the entry with the highest score was not won.",
        ),
        ("most_eq { all_rows ; surface ; clay }", "The surface was clay for most of the entries."),
        (
            f"less {{ hop {{ {WON} ; score }} ; hop {{ {WON.replace('won', 'lost')} ; score }} }}",
            "The score was lower when the result was won than when it was lost.",
        ),
    ],
)
def test_wordings(form, sentence):
    assert Realizer(parse(form).root, None, None, paraphrases=True).sentence("") == sentence
    assert check(form, sentence).ok


@settings(max_examples=300)
@given(
    typed_nodes(Kind.CLAIM, st.sampled_from(["wins", "club", "date"]), st.sampled_from(["Hull", "1995", "-30"])),
    st.integers(),
    st.sampled_from(["entry", "game"]),
)
def test_any_claim_is_said_with_all_its_values(root, seed, noun):
    sentence = Realizer(root, None, seed, noun, paraphrases=True).sentence("")
    assert all(value.text.lstrip("-") in sentence for _, value in leaves_of(root, Kind.VALUE))
