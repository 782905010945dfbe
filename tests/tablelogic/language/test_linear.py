import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import SCORE_FORM
from support.strategies import typed_nodes
from tablelogic import parse
from tablelogic.english.words import ordinal
from tablelogic.language.forms import texts_of
from tablelogic.language.linear import linear_pieces
from tablelogic.language.operators import Kind

OSLO = "filter_eq { all_rows ; venue ; Oslo }"


def linear(root, **units):
    return "".join(piece.text for piece in linear_pieces(root, units, ordinal)).strip()


@pytest.mark.parametrize(
    ("form", "text"),
    [
        (SCORE_FORM, "with highest score; get attendance; equals 5032;"),
        (
            f"less {{ 3 ; nth_min {{ {OSLO} ; fee ; 2 }} }}",
            "where venue; is Oslo; second lowest fee [kr]; more than 3;",
        ),
        (
            f"and {{ only {{ {OSLO} }} ; eq {{ hop {{ {OSLO} ; year }} ; 1999 }} }}",
            "where venue; is Oslo; as A only one and A get year; equals 1999;",
        ),
        ("most_greater { all_rows ; fee ; avg { all_rows ; fee } }", "most have fee [kr]; above ( average fee; )"),
    ],
)
def test_by_hand(form, text):
    assert linear(parse(form).root, fee="kr") == text


@given(typed_nodes(Kind.CLAIM, st.sampled_from(["fee", "laps", "town"]), st.sampled_from(["Oslo", "50321"])))
def test_every_column_and_value_is_shown_in_one_tree(root):
    pieces = linear_pieces(root, {}, ordinal)
    assert {*texts_of(root, Kind.COLUMN), *texts_of(root, Kind.VALUE)} <= {piece.text.strip() for piece in pieces}
    assert {piece.parent for piece in pieces} <= {0, *(piece.node for piece in pieces)}
    assert len({piece.node for piece in pieces if piece.node and not piece.parent}) == 1
