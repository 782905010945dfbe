import csv
import json
import shutil
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic2text_cli import main
from pairaudit.audit import build_audit, typed_pairs
from pairaudit.examples import Cluster, Example
from pairaudit.report import format_audit, render_audit
from pairaudit.sets import SetName
from support import SAMPLE
from tablelogic.evaluation.proportions import difference, share


def audit_of(rows):
    clusters = [Cluster(Example((old,), before), (Example((new,), after),)) for old, before, new, after in rows]
    return build_audit(typed_pairs(clusters))


def test_intervals_are_newcombes_worked_example():
    assert share(81, 263) == pytest.approx({"score": 30.80, "low": 25.53, "high": 36.62}, abs=0.01)
    gap = difference(share(56, 70), share(48, 80))
    assert gap == pytest.approx({"score": 20, "low": 5.24, "high": 33.39}, abs=0.01)


def test_the_sample_lacks_types_and_ties_negation_to_a_label(capsys, tmp_path):
    arguments = ["audit", "pairs", str(SAMPLE / "pairs.csv"), "--format", "json", "--edits", str(tmp_path / "edits")]
    assert main(arguments) == 0
    audit = json.loads(capsys.readouterr().out)
    assert audit["missing_types"] == ["quantifier", "insert", "delete"]
    negation = audit["biases"]["negation"]
    assert (negation["label"], negation["strengthened"], negation["to_balance"]) == ("negative", True, 8)
    assert audit["advice"][0].startswith("Collect 3 more of the type quantifier")
    second = json.loads((tmp_path / "edits").read_text().splitlines()[1])
    assert (second["type"], second["changes"][0]["revision_span"]) == ("negation", [8, 11])


def test_no_output_overwrites_the_data(tmp_path, capsys):
    data = shutil.copy(SAMPLE / "pairs.csv", tmp_path)
    assert main(["audit", "pairs", data, "--edits", data]) == 2 and "would overwrite" in capsys.readouterr().err


def test_a_planted_word_is_found_and_chance_words_are_not():
    rng, rows = Random(0), []
    for number in range(600):
        before, after = rng.sample("ab", 2)
        old, new = rng.sample(range(60), 2)
        planted = " sadly" * (after == "b" and number % 10 == 0)
        rows.append((f"item {number} was w{old}", before, f"item {number} was w{new}{planted}", after))
    assert [(word["word"], word["label"]) for word in audit_of(rows)["words"]] == [("sadly", "b")]


def test_negation_under_every_label_is_no_bias_and_one_type_is_no_diversity():
    audit = audit_of([(f"it is {n}", "ab"[n % 2], f"it is not {n}", "ba"[n % 2]) for n in range(40)])
    assert not audit["biases"]["negation"]["strengthened"] and audit["effective_types"] == 1


TEXTS = st.tuples(*[st.sampled_from(["a dog", "not a dog", "a cat ran", "?", "no"])] * 2)
EXAMPLES = st.builds(Example, TEXTS, st.sampled_from("abc"))


@given(st.lists(st.tuples(EXAMPLES, EXAMPLES), min_size=1, max_size=30))
def test_any_pairs_can_be_audited(rows):
    pairs = typed_pairs([Cluster(seed, (revision,)) for seed, revision in rows])
    audit = json.loads(json.dumps(build_audit(pairs), allow_nan=False))
    assert sum(kind["pairs"] for kind in audit["types"].values()) == len(rows)
    assert audit["advice"][0] in format_audit(audit, 3) and "<svg" in render_audit(audit, pairs, "", 3)


def test_snlis_negation_bias(data_dir):
    bias = build_audit(typed_pairs(SetName("snli").load(data_dir)))["biases"]["negation"]
    sides = [
        (bias[side]["labels"]["contradiction"]["count"], bias[side]["examples"]) for side in ("seeds", "revisions")
    ]
    assert sides == [(11, 21), (119, 175)] and bias["strengthened"]


def test_the_page_has_plots_and_keeps_text_as_text(browser, tmp_path):
    hostile = '"></svg><img src=x onerror="document.title=1">'
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), (hostile, hostile), (f"not {hostile}", "<b>")])
    page = tmp_path / "audit.html"
    assert main(["audit", "pairs", file.name, "--format", "html", "-o", str(page)]) == 0
    browser.get(page.as_uri())
    browser.find_element("css selector", "summary").click()
    assert browser.title == "Audit of mine.csv" and not browser.find_elements("css selector", "img, b")
    assert hostile in browser.find_element("css selector", "article div").text
    assert browser.find_element("css selector", "ins").text == "not"
    assert len(browser.find_elements("css selector", "figure .interval")) == 7 + 2
