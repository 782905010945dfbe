import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic2text_cli import main
from pairaudit.audit import build_audit, typed_pairs
from pairaudit.examples import words_in
from pairaudit.perturbations import perturbation
from pairaudit.sets import SetName
from pairaudit.spans import typed_spans

WORDS = st.lists(st.sampled_from(["a", "dog", "Dog", "isn't", "two", "running", "in", "café", "3.5", "."]), max_size=14)


def spans_of(seed, revision):
    return [(kind, change.before, change.after) for kind, change, _ in typed_spans([seed], [revision])]


@pytest.mark.parametrize(
    ("seed", "revision", "spans"),
    [
        ("It is good.", "It is hardly good.", [("negation", "", "hardly")]),
        ("I liked it.", "I didnt like it.", [("negation", "liked", "didnt like")]),
        ("I didnt go.", "I didn't go.", []),
        ("It is not good.", "It is never good.", [("lexical", "not", "never")]),
        ("It is exciting.", "It is boring.", [("lexical", "exciting", "boring")]),
        ("It is an excellent film.", "It is a boring film.", [("lexical", "an excellent", "a boring")]),
        ("I give it 2/10", "I give it 9/10", [("quantifier", "2", "9")]),
        ("See this one soon.", "See this soon.", [("delete", "one", "")]),
        ("It is dull.", "It is most dull.", [("insert", "", "most")]),
        ("It is not a good film.", "It is a fine film.", [("negation", "not a good", "a fine")]),
        ("It hit home.", "It missed the mark.", [("resemantic", "hit home", "missed the mark")]),
        ("Fine.<br /><br />See it.", "Fine. See it.", []),
        ("It ran long. Skip this.", "It ran well so see this.", [("other", "long. Skip", "well so see")]),
        ("Go.", "Go, b c d e f g h j not.", [("other", "", "b c d e f g h j not")]),
        (
            "Last week we saw three films",
            "we saw three films last week",
            [("other", "Last week", ""), ("other", "", "last week")],
        ),
    ],
)
def test_types(seed, revision, spans):
    assert spans_of(seed, revision) == spans


@given(WORDS, WORDS)
def test_the_spans_turn_the_seed_into_the_revision(old, new):
    rebuilt, revision = " ".join(old), " ".join(new)
    for _, change, _ in reversed(typed_spans([rebuilt], [revision])):
        assert revision[slice(*change.revision_span)] == change.after
        rebuilt = f"{rebuilt[: change.seed_span[0]]} {change.after} {rebuilt[change.seed_span[1] :]}"
    assert words_in(rebuilt) == words_in(revision)


def test_edits_thousands_of_words_apart_are_found():
    words = [f"w{number}" for number in Random(0).choices(range(3000), k=9000)]
    edited = [f"not {word}" if at % 1000 == 5 else word for at, word in enumerate(words)]
    assert spans_of(" ".join(words), " ".join(edited)) == [("negation", "", "not")] * 9


def test_sets_select_by_the_frozen_rules(tmp_path):
    (path := tmp_path / "mine.csv").write_text("text,label\nIt is good,a\nIt is hardly good,b\n")
    assert len(SetName(str(path), filter="insert").load()) == 1
    assert perturbation("It is good", "It is hardly good").type == "negation"
    assert perturbation("I liked it", "I didnt like it").type == "negation"


def test_long_texts_get_advice_from_their_spans(tmp_path, capsys):
    review = "The plot is {0}. Its cast is {0} too. My seat was {0}. The end felt {0}. I would {1} go there again."
    rows = [f"{review.format('good', '')},a", f"{review.format('very bad', 'never')},b"]
    (path := tmp_path / "mine.csv").write_text("\n".join(["text,label", *rows]))
    assert main(["audit", "pairs", str(path), "--format", "json", "--edits", str(tmp_path / "edits")]) == 0
    audit = json.loads(capsys.readouterr().out)
    assert audit["types"]["other"]["pairs"] == 1 and audit["spans"]["types"]["negation"]["percent"] == 20
    assert audit["spans"]["missing_types"] == ["quantifier", "lexical", "insert", "delete"]
    assert audit["advice"][0].startswith("Collect 1 more spans of the type quantifier")
    assert audit["spans"]["negated_side"] == {"label": "b", "towards": 1, "away": 0, "is_tied": False}
    spans = json.loads((tmp_path / "edits").read_text())["spans"]
    assert [span["type"] for span in spans] == ["resemantic"] * 4 + ["negation"]


def test_the_film_reviews_are_mostly_typed(data_dir):
    audit = build_audit(typed_pairs(SetName(str(Path(data_dir, "cad/imdb_dev_paired.tsv"))).load()))
    assert audit["advice_from"] == "spans" and audit["spans"]["types"]["other"]["percent"] < 20
    assert "more negations on the side labelled 'negative'" in audit["advice"][1]
