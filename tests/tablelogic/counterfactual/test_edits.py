import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import LEAGUE
from tablelogic import InputError, Table, check, execute, parse
from tablelogic.counterfactual.composition import KINDS
from tablelogic.counterfactual.edit_mixture import EDIT_TYPES, EDITS, EditMixture, apply_edit, read_shares, shape_of
from tablelogic.counterfactual.human_sentences import faithful_pair, weight_of, with_own_context
from tablelogic.counterfactual.mixture import Mixture
from tablelogic.counterfactual.replacement_pool import ReplacementPool
from tablelogic.language.operators import OPERATORS
from tablelogic.search.composer import Composer

TABLE = Table.read(LEAGUE)
CELLS = json.loads(json.dumps({"table_header": TABLE.header, "table_cont": TABLE.rows}).lower())
TOP = "eq { hop { argmax { all_rows ; points } ; club } ; hull }"
NORTH = "filter_eq { all_rows ; region ; north }"


def record(form, sentence):
    return {"topic": "valley cup", "logic_str": form, "sent": sentence, **CELLS}


RECORDS = [
    record(TOP, "in the valley cup , hull was the club with the most points ."),
    record(f"eq {{ count {{ {NORTH} }} ; 6 }}", "six clubs in the valley cup were in the north region ."),
    record("most_greater { all_rows ; wins ; 5 }", "most of the clubs had more than 5 wins in the valley cup ."),
    record(f"eq {{ max {{ {NORTH} ; wins }} ; 22 }}", "among clubs in the north , the most wins was 22 ."),
    record("eq { hop { argmin { all_rows ; wins } ; losses } ; 23 }", "the club with the fewest wins had 23 losses ."),
]
NAMED = [
    *with_own_context(RECORDS),
    record("most_less { all_rows ; wins ; 9 }", "most of the teams had less than 9 wins .") | {"rows": "teams"},
]


def edit(name, form, sentence, seed=0):
    edited = apply_edit(name, faithful_pair(record(form, sentence)), ReplacementPool(RECORDS), Random(seed))
    return edited and (str(edited.form), edited.sentence)


@pytest.mark.parametrize(
    ("name", "index", "form", "sentence"),
    [
        ("direction", 0, TOP.replace("max", "min"), "in the valley cup , hull was the club with the least points ."),
        (
            "direction",
            2,
            "most_less { all_rows ; wins ; 5 }",
            "most of the clubs had less than 5 wins in the valley cup .",
        ),
        (
            "negation",
            1,
            "eq { count { filter_not_eq { all_rows ; region ; north } } ; 6 }",
            "six clubs in the valley cup were not in the north region .",
        ),
        ("delete_filter", 3, "eq { max { all_rows ; wins } ; 22 }", "the most wins was 22 ."),
        ("delete_caption", 0, TOP, "hull was the club with the most points ."),
        (
            "roles",
            4,
            "eq { hop { argmin { all_rows ; losses } ; wins } ; 23 }",
            "the club with the fewest losses had 23 wins .",
        ),
    ],
)
def test_form_and_sentence_change_together(name, index, form, sentence):
    assert edit(name, RECORDS[index]["logic_str"], RECORDS[index]["sent"]) == (form, sentence)


def test_one_word_moves_both_of_its_operators():
    form = f"and {{ eq {{ max {{ all_rows ; points }} ; 44 }} ; {TOP} }}"
    assert edit("direction", form, "hull had the highest points , 44 .")[0] == form.replace("max", "min")


@pytest.mark.parametrize(
    ("name", "form", "sentence"),
    [
        ("direction", TOP, "hull had the top points ."),
        ("negation", f"eq {{ count {{ {NORTH} }} ; 6 }}", "there were six north clubs ."),
        ("quantifier", "all_greater { all_rows ; wins ; 5 }", "all of hull 's wins were above 5 ."),
        ("value", "eq { count { all_rows } ; 1 }", "there was one club ."),
        ("value", "most_eq { all_rows ; region ; valley }", "most clubs of the valley cup were in the valley ."),
        ("delete_filter", f"eq {{ count {{ {NORTH} }} ; 6 }}", "of the clubs in the north , six of them are listed ."),
    ],
)
def test_an_edit_that_cannot_keep_the_sentence_right_declines(name, form, sentence):
    assert edit(name, form, sentence) is None


@pytest.mark.parametrize("name", EDITS)
@settings(max_examples=10)
@given(st.integers())
def test_an_edit_changes_both_and_they_still_agree(name, seed):
    records = {"noun": NAMED, "style": [record(TOP, "Hull was the club with the most points.")]}.get(name, RECORDS)
    rng, stock = Random(seed), ReplacementPool(records)
    results = [(pair, apply_edit(name, pair, stock, rng)) for pair in map(faithful_pair, records * 6)]
    edits = [(pair, edited) for pair, edited in results if edited]
    assert edits
    for pair, edited in edits:
        assert edited.sentence != pair.sentence
        assert (edited.form, edited.caption, edited.source) != (pair.form, pair.caption, pair.source)
        assert parse(str(edited.form)) == edited.form
        assert check(edited.form, edited.sentence, edited.caption).ok


@settings(max_examples=300)
@given(st.sampled_from(list(KINDS)), st.integers())
def test_composed_forms_are_true(kind, seed):
    if form := Composer(TABLE, Random(seed)).claim(kind):
        assert execute(str(form), TABLE) is True


def test_composed_forms_use_the_whole_grammar_and_both_directions():
    rng = Random(0)
    forms = filter(None, (Composer(TABLE, rng).claim(kind) for kind in KINDS for _ in range(400)))
    used = Counter(node.text for form in forms for _, node in form.root.walk() if node.args)
    assert {operator.name for operator in OPERATORS.values() if not operator.is_analytic} - used.keys() <= {
        "all_not_eq"
    }
    assert 0.75 < used["argmin"] / used["argmax"] < 1.33


def test_values_are_spelt_as_in_the_form():
    form = "eq { count { filter_greater { filter_eq { all_rows ; date ; 25 may 1999 } ; crowd ; 16000 } } ; 2 }"
    pair = faithful_pair(record(form, "on may 25th , 1999 , 2 games had a crowd over 16,000 ."))
    assert pair.sentence == "on 25 may 1999 , two games had a crowd over 16000 ."


def test_a_sentence_counts_for_less_if_it_omits_a_column_and_not_at_all_if_it_is_wrong():
    assert weight_of(faithful_pair(RECORDS[0]), 0.3) == 1
    assert weight_of(faithful_pair(record(TOP, "hull had the most points .")), 0.3) == 0.3
    assert faithful_pair(record(TOP, "hull had the fewest points .")) is None


def test_the_mixture_follows_its_shares_and_is_seeded():
    def drawn(seed, edits, records=RECORDS):
        mixture = Mixture(records * 40, ratio=float("inf"), seed=seed, edits=edits)
        return [mixture.example(index) for index in range(len(mixture))]

    counts = Counter(example["edit"] for example in drawn(0, "header=3,composed"))
    assert counts.keys() == {"header", "composed"} and 130 < counts["header"] < 170
    assert {example["edit"] for example in drawn(0, dict.fromkeys(EDIT_TYPES, 1), NAMED)} == set(EDIT_TYPES)
    assert drawn(1, "value") == drawn(1, "value") != drawn(2, "value")


@pytest.mark.parametrize(
    ("shares", "message"),
    [("heder", "Did you mean 'header'"), ("value=-1", "0 or more"), ("value=x", "a number"), ("value=0", "above 0")],
)
def test_bad_shares_are_explained(shares, message):
    with pytest.raises(InputError, match=message):
        read_shares(shares)


def test_an_edit_that_no_record_allows_is_refused():
    with pytest.raises(InputError, match="'composed', which needs table_header"):
        EditMixture([{"logic_str": TOP, "sent": "hull had the most points ."}], "composed")


def test_a_training_record_is_told_the_noun_and_style_of_its_sentence():
    told = with_own_context([RECORDS[0], record(TOP, "Hull is the team with the most points."), NAMED[-1]])
    assert [(one["rows"], one["style"]) for one in told] == [
        ("clubs", "dataset"),
        ("teams", "natural"),
        ("teams", "dataset"),
    ]


def test_a_sentence_without_a_noun_does_not_borrow_its_neighbours():
    table = {"topic": "cup", "table_header": ["crowd", "points"], "table_cont": [["10", "3"], ["20", "1"]]}
    form = "eq { max { all_rows ; crowd } ; 20 }"
    sentences = ["of all games , the highest crowd was 20 .", "the highest crowd was 20 ."]
    told = with_own_context([table | {"logic_str": form, "sent": sentence} for sentence in sentences])
    assert [one["rows"] for one in told] == ["games", ""]


MEDIANS = "group_median { all_rows ; city ; weight }"
REVIEWED = [
    {"logic_str": form, "sent": sentence, "rows": rows, "units": {"weight": "kg"}, "style": "natural", "topic": ""}
    for rows, form, sentence in [
        ("orders", "eq { max { all_rows ; weight } ; 73 }", "No order tipped the scales beyond its weight of 73 kg."),
        (
            "cars",
            f"eq {{ hop {{ argmax {{ {MEDIANS} ; weight }} ; city }} ; Hull }}",
            "Hull has the highest median weight of any city.",
        ),
        (
            "cars",
            "and { eq { max { all_rows ; height } ; 9 } ; eq { min { all_rows ; height } ; 2 } }",
            "The highest height was 9, and the lowest height was 2.",
        ),
    ]
]


def reviewed_examples(name):
    mixture = EditMixture(NAMED, name, reviewed=REVIEWED, reviewed_share=1)
    return [mixture.draw(Random(seed)) for seed in range(30)]


def test_reviewed_sentences_are_kept_though_the_checker_fails_them():
    assert not check(REVIEWED[0]["logic_str"], REVIEWED[0]["sent"]).ok
    assert all(one | {"edit": "none"} in reviewed_examples("none") for one in REVIEWED)


def test_the_datasets_style_takes_from_the_corpus_what_people_have_not_said():
    said = record("eq { max { all_rows ; points } ; 70 }", "the highest number of points was 70 .")
    mixture = EditMixture([said] * 45, "style", reviewed=[REVIEWED[0], REVIEWED[2]], reviewed_share=1)
    drawn = Counter(mixture.draw(Random(seed))["logic_str"].split()[0] for seed in range(110))
    assert 0 < drawn["eq"] < 25 < drawn["and"]


def test_a_noun_changes_in_its_field_and_in_the_sentence():
    assert {(one["rows"], one["sent"].split()[1]) for one in reviewed_examples("noun")} == {("cars", "car")}


def test_a_unit_follows_its_renamed_column():
    renamed = [one for one in reviewed_examples("header") if "73" in one["sent"]]
    assert renamed
    for one in renamed:
        (name,) = one["units"]
        assert name != "weight" and f"its {name} of" in one["sent"] and f"; {name} }}" in one["logic_str"]


def test_a_direction_changes_over_groups_but_not_in_a_range():
    assert {(one["logic_str"], one["sent"]) for one in reviewed_examples("direction")} == {
        (REVIEWED[1]["logic_str"].replace("argmax", "argmin"), "Hull has the lowest median weight of any city.")
    }


def test_the_rules_word_only_shapes_that_no_sentence_has():
    said = {shape_of(parse(one["logic_str"]).root) for one in (*NAMED, *REVIEWED)}
    assert said.isdisjoint(shape_of(parse(one["logic_str"]).root) for one in reviewed_examples("unseen"))
