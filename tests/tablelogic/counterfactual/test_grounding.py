from random import Random

import pytest

from tablelogic.counterfactual.edit_mixture import EditMixture
from tablelogic.counterfactual.grounding import is_grounded, missing_columns, with_form_spelling
from tablelogic.counterfactual.reviewed_sentences import reviewed_pair

FORM = "eq { hop { argmax { filter_eq { all_rows ; venue ; New Oslo } ; score } ; attendance } ; 50321 }"
WHOLE = "At New Oslo, the one with the highest score had an attendance of 50321."


def pair(sentence, **fields):
    return reviewed_pair({"logic_str": FORM, "sent": sentence, **fields})


@pytest.mark.parametrize(
    ("old", "new"), [("the one", "the game"), ("New Oslo", "Oslo"), ("50321", "5032"), ("At ", "In 1998, at ")]
)
def test_a_sentence_may_neither_add_to_its_input_nor_drop_a_value(old, new):
    assert is_grounded(pair(WHOLE))
    assert not is_grounded(pair(WHOLE.replace(old, new)))


def test_the_rows_noun_and_the_caption_are_input():
    assert is_grounded(pair(f"In the 1998 cup, {WHOLE.replace('one', 'game')}", rows="games", topic="1998 cup"))


def test_a_column_may_go_unnamed_only_where_a_name_makes_it_plain():
    assert missing_columns(pair(WHOLE)) == []
    assert missing_columns(pair("At New Oslo, the highest attendance was 50321.")) == ["score"]


def test_values_are_respelt_as_the_form_has_them():
    assert with_form_spelling(pair(WHOLE.replace("50321", "50,321").replace("New", "new"))).sentence == WHOLE


def test_a_grounded_mixture_never_draws_an_invention(records):
    reviewed = [{"logic_str": FORM, "sent": text} for text in (WHOLE, WHOLE.replace("one", "spaceship"))]

    def drawn(grounded):
        mixture, rng = EditMixture(records, "none", reviewed=reviewed, reviewed_share=1, grounded=grounded), Random(0)
        return {mixture.draw(rng)["sent"] for _ in range(20)}

    assert drawn(grounded=True) == {WHOLE} < drawn(grounded=False)
