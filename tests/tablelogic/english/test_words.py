import pytest

from tablelogic.english.words import plural, singular, with_article


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("chairman", "chairmen"),
        ("hero", "heroes"),
        ("movie", "movies"),
        ("city", "cities"),
        ("home match", "home matches"),
    ],
)
def test_plurals(one, many):
    assert (plural(one), plural(many), singular(many)) == (many, many, one)


@pytest.mark.parametrize(
    "phrase", ["a FICO score", "an NBA team", "an mph value", "a unit", "an hour", "an 18-hole score", 'an "id" value']
)
def test_articles(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase
