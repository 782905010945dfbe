import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablelogic import parse
from tablelogic.english.words import CARDINALS
from tablelogic.evaluation.scores import counts_of, metrics_of
from tablelogic.evaluation.style import normalized, warn_of_style

SMALL_WORDS = {"the", "of", "in", "at", "and", "a", "on", "for", "to", "by", "with", "was", "is"}


def as_typed(record, sentence):
    """As a person or an LLM writes: capitalised names, closed-up marks, curly quotes, dashes and thousands commas."""
    names = set(re.findall(r"\w+", " ".join([record["topic"], *map(" ".join, record["table_cont"])]))) - SMALL_WORDS

    def capitalised(word):
        is_acronym = not re.search("[aeiouy]", word[0]) and len(word[0]) > 1
        return word[0] if word[0] not in names or word[0] == "s" else word[0].upper() if is_acronym else word[0].title()

    text = re.sub(r"\b[^\W\d]+\b", capitalised, sentence)
    for pattern, written in (
        (r'" (.*?) "', r"“\1”"),
        (r"(?<=\d) - (?=\d)", "–"),
        (r" ([-/]) ", r"\1"),
        (r" (?=[,;:?!%)]|\.(?!\d)|'s\b|n't)|(?<=s) (?=' )|(?<=[($#]) ", ""),
        ("'", "’"),
        (r"(?<![\d.,])(?!1[89]|20)[1-9]\d{3,}\b", lambda number: f"{int(number[0]):,}"),
    ):
        text = re.sub(pattern, written, text)
    return text[:1].upper() + text[1:]


def scores(records, sentences, normalize):
    return metrics_of(counts_of(records, sentences, normalize).sum(axis=0))


def test_the_references_as_people_type_them_score_as_published(corpus):
    records = corpus["test"]
    typed = [as_typed(record, record["sent"]) for record in records]
    assert scores(records, typed, normalize=False)["blec_star"] < 50
    normal = scores(records, typed, normalize=True)
    assert normal["blec_star"] == pytest.approx(89.2, abs=1) and normal["bleu"] > 99


def test_a_small_number_may_be_written_in_digits(corpus):
    records, digits = corpus["validation"], {word: str(number) for number, word in enumerate(CARDINALS)}
    worded = [record["sent"] for record in records]
    in_digits = [" ".join(digits.get(word, word) for word in sentence.split()) for sentence in worded]
    assert scores(records, in_digits, normalize=False)["blec_star"] < 85
    ours, theirs = (scores(records, sentences, normalize=True) for sentences in (in_digits, worded))
    assert [ours[name] - theirs[name] for name in ("blec", "blec_star", "bleu")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("typed", "dataset"),
    [
        ("Peña’s 2007–08 side (USA) drew 1,234,567.", "peña 's 2007 - 08 side ( usa ) drew 1234567 ."),
        ("“St. Louis” won $3.5m, or 52%, at 10:30.", '" st . louis " won $ 3.5m , or 52 % , at ten : 30 .'),
        ("Weeks 1,2 and 1998,100", "weeks one , two and 1998 , 100"),
        ("3rd of Eight, twelve or 3.5", "third of 8 , 12 or 3.5"),
    ],
)
def test_normalized(typed, dataset):
    assert normalized(typed) == dataset


@given(st.text("aB1.,'s ’–$"))
def test_normalizing_twice_changes_nothing(text):
    assert normalized(normalized(text)) == normalized(text)


def test_closed_up_punctuation_gets_a_warning():
    with pytest.warns(UserWarning, match="1 of 1 predictions have no space before punctuation"):
        warn_of_style([], ["it was 5."], ["it was 5 ."])


def test_the_corpora_get_no_warning(corpus):
    for records in (corpus["validation"], corpus["test"], corpus["lcd"]):
        sentences = [record["sent"] for record in records]
        with warnings.catch_warnings(action="error", category=UserWarning):
            warn_of_style([parse(record["logic_str"]) for record in records], sentences, sentences)
