import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from logic2text import Logic2TextProcessor
from support import SCORE_FORM
from support.models import build_tokenizer
from tablelogic import InputError

WORDS = st.text(st.sampled_from("aZ90.,;[]#<{ñ東½"), min_size=1, max_size=8)


@pytest.fixture(scope="module", params=["t5", "gpt2", "codet5"])
def processor(request):
    return Logic2TextProcessor(build_tokenizer(request.param, ".,;[#]"), input_format="verbatim")


def labels_of(processor, sentence):
    return processor({"logic_str": SCORE_FORM, "sent": sentence})["labels"]


@given(st.lists(WORDS, min_size=1, max_size=4).filter(lambda words: all(word.strip(".,;") for word in words)))
@example(["[#241]", "Peña,", "</s>"])
def test_decoding_alone_gives_any_sentence_back(processor, words):
    assert processor.decode(labels_of(processor, " ".join(words))) == " ".join(words)


def test_the_tokenizer_alone_shows_a_missing_character_as_no_word_could_be():
    processor = Logic2TextProcessor(build_tokenizer("t5", ".,;[#]"), input_format="verbatim")
    assert processor.tokenizer.decode(labels_of(processor, "Peña"), skip_special_tokens=True) == "Pe[#241]a"


@pytest.mark.parametrize("value", ["50321", "2019", "Bank of New York Mellon", "Łódź"])
def test_a_value_has_the_same_tokens_in_the_input_and_at_a_sentences_end(processor, value):
    tokens = [token for token in labels_of(processor, value) if token >= 0]
    tokens = [token for token in tokens if token not in processor.tokenizer.all_special_ids]
    shown = processor({"logic_str": SCORE_FORM.replace("5032", value)})["input_ids"]
    for ids in shown, labels_of(processor, f"It was {value}."):
        assert any(ids[at : at + len(tokens)] == tokens for at in range(len(ids)))


@pytest.mark.parametrize(
    ("fields", "style"),
    [({}, "natural"), ({"sent": "It drew 5032."}, "natural"), ({"sent": "it drew 5032 ."}, "dataset")],
)
def test_the_style_is_the_datasets_only_if_the_reference_is(processor, fields, style):
    features = processor.encode({"topic": "1998 cup", "logic_str": SCORE_FORM, **fields}, with_sentence=False)
    assert processor.decode(features["input_ids"]).startswith(style)


def test_it_takes_no_stand_ins():
    with pytest.raises(ValueError, match="no stand-ins"):
        Logic2TextProcessor(build_tokenizer("t5"), input_format="verbatim", exact_copy=True)


def test_a_character_is_never_lost_in_silence():
    with pytest.raises(InputError, match="neither 'ñ' nor"):
        labels_of(Logic2TextProcessor(build_tokenizer("t5"), input_format="verbatim"), "Peña")
