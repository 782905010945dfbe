import pytest

from tablelogic import parse
from tablelogic.writing.guard import guarded

BEAMS = ["Most of the matches had an attendance over 5000.", "Most of the clubs had an attendance over 5000."]


@pytest.mark.parametrize(("caption", "kept"), [("clubs", 1), ("matches", 0), ("1998 valley cup", 0), ("", 0)])
def test_rows_keep_the_noun_that_they_were_given(caption, kept):
    assert guarded(parse("most_greater { all_rows ; attendance ; 5000 }"), caption, BEAMS) == (BEAMS[kept], "model")


def test_a_sentence_that_cannot_be_checked_comes_with_a_warning():
    with pytest.warns(UserWarning, match=r"count \{ 5 \}.* cannot be checked"):
        assert guarded(parse("eq { count { 5 } ; 3 }"), "", BEAMS) == (BEAMS[0], "model")
