import pytest

from tablelogic import check, parse
from tablelogic.realization.paraphrases import Paraphraser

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
    assert Paraphraser(parse(form).root, None, None).sentence("") == sentence
    assert check(form, sentence).ok
