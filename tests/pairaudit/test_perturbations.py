import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairaudit.audit import typed_pairs
from pairaudit.examples import words_in
from pairaudit.perturbations import TYPES, perturbation
from pairaudit.sets import SetName

WORDS = st.lists(st.sampled_from(["a", "dog", "Dog", "isn't", "two", "running", "in", "café", "3.5", ","]), max_size=12)


@pytest.mark.parametrize(
    ("seed", "revision", "kind", "changes"),
    [
        ("A cat is asleep.", "A cat is not asleep.", "negation", [("", "not")]),
        ("A cat isn’t asleep.", "A cat is asleep.", "negation", [("n’t", "")]),
        ("It can fly.", "It cannot fly.", "negation", [("", "not")]),
        ("Someone is here.", "Nobody is here.", "negation", [("Someone", "Nobody")]),
        ("He is here.", "No one is here.", "negation", [("He", "No one")]),
        ("It is not red.", "It isn't red.", "other", []),
        ("It was 5 degrees.", "It was -5 degrees.", "quantifier", [("5", "-5")]),
        ("She has many hats.", "She has three hats.", "quantifier", [("many", "three")]),
        ("Two dogs are out.", "One dog is out.", "quantifier", [("Two dogs are", "One dog is")]),
        ("All boats sank.", "Some boats sank.", "quantifier", [("All", "Some")]),
        ("He is rowing a boat.", "He is painting a fence.", "lexical", [("rowing", "painting"), ("boat", "fence")]),
        ("The man saw the dog.", "The man saw the cat and the dog.", "insert", [("", "cat and the")]),
        ("A very old bridge fell.", "A bridge fell", "delete", [("very old", "")]),
        ("They sat outside.", "They sat in the kitchen.", "resemantic", [("outside", "in the kitchen")]),
        ("A dog bit a man.", "A man bit a dog.", "other", [("dog", "man"), ("man", "dog")]),
        ("A dog barks.", "a dog barks!", "other", []),
    ],
)
def test_types_and_spans(seed, revision, kind, changes):
    found = perturbation(seed, revision)
    assert found.type == kind
    assert kind == "other" or [(change.before, change.after) for change in found.changes] == changes
    assert bool(found.changes) == bool(changes)


def test_a_rewrite_is_other_even_if_it_has_a_not():
    seed = "one " + " ".join(f"old{number}" for number in range(20))
    assert perturbation(seed, "not " + " ".join(f"new{number}" for number in range(30))).type == "other"


@given(WORDS, WORDS, WORDS)
def test_the_changes_turn_the_seed_into_the_revision(context, old, new):
    seed, revision = (" ".join(context), " ".join(old)), (" ".join(context), " ".join(new))
    rebuilt = seed[1]
    for change in reversed(perturbation(seed, revision).changes):
        assert change.text == 1 and revision[1][slice(*change.revision_span)] == change.after
        start, end = change.seed_span
        rebuilt = f"{rebuilt[:start]} {change.after} {rebuilt[end:]}"
    assert words_in(rebuilt) == words_in(revision[1])


def test_agreement_with_the_authors(data_dir):
    pairs = {kind: typed_pairs(SetName("snli-typed", "test", kind).load(data_dir)) for kind in TYPES}
    hits = [pair.edit.type == kind for kind in TYPES for pair in pairs[kind]]
    assert len(hits) == 979 and sum(hits) / len(hits) >= 0.9
