import json
import runpy

import pytest
from sacrebleu import corpus_bleu

from tablelogic import blec
from tablelogic.blec import blec_errors, blec_star_errors
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.evaluation.scores import score
from tablelogic.language.operators import OPERATORS

COUNT = "eq { count { filter_eq { all_rows ; venue ; mcg } } ; 8 } = true"


def test_every_published_verdict(data_dir):
    cases = [json.loads(line) for line in (data_dir / "conformance" / "blec.jsonl").read_text("utf-8").splitlines()]
    assert len(cases) == 3671
    for case in cases:
        arguments = case["logic_str"], case["prediction"], case["reference"]
        assert (blec_errors(*arguments), blec_star_errors(*arguments)) == (
            case["blec_errors"],
            case["blec_star_errors"],
        )


def test_quirks():
    assert blec_errors(COUNT, "eight games") == ["8"]
    assert blec_errors(COUNT, "nine games") == blec_errors(COUNT, "8 games") == []
    assert blec_errors(COUNT, "another 8") == ["not"]
    assert blec_errors(COUNT, "some games", reference="many games") == []
    assert blec_star_errors(COUNT, "8 games", "the eighth at mcg") == ["mcg", "8"]


def test_a_new_operator_is_scored_as_the_scripts_would_score_it(monkeypatch):
    monkeypatch.setitem(OPERATORS, "midpoint", OPERATORS["avg"])
    reloaded = runpy.run_path(blec.__file__)
    form = "eq { midpoint { all_rows ; age } ; 30 } = true"
    assert reloaded["blec_errors"](form, "the age is 30") == []
    assert reloaded["blec_star_errors"](form, "the average age is 30", "the midpoint of age is 30") == ["midpoint"]


def test_control_rows_match_the_published_scripts(corpus):
    lcd = corpus["lcd"]
    result = build_report({"lcd": lcd}, {"lcd": [""] * len(lcd)})["results"]["lcd"]
    assert result["human references"]["blec_star"]["score"] == pytest.approx(71.57, abs=0.005)
    assert result["form copied verbatim"]["blec"]["score"] == pytest.approx(71.20, abs=0.005)
    assert result["form copied verbatim"]["blec_star"]["score"] == pytest.approx(69.96, abs=0.005)


def test_bleu_is_sacrebleus_and_lies_inside_its_interval(records):
    predictions = [" ".join(record["sent"].split()[index % 5 :]) for index, record in enumerate(records)]
    bleu = score(records, predictions)["bleu"]
    assert bleu["score"] == pytest.approx(
        corpus_bleu(predictions, [[r["sent"] for r in records]], tokenize="none").score
    )
    assert bleu["low"] < bleu["score"] < bleu["high"]


def test_relative_decrease_and_mispredicted_tokens():
    pair = [{"logic_str": COUNT, "sent": "nine at mcg"}] * 2
    report = build_report({"test": pair, "lcd": pair}, {"test": ["nine at mcg"] * 2, "lcd": ["nine at mcg", "nine"]})
    assert report["relative_decrease"] == {"blec": 0, "blec_star": 50}
    assert report["results"]["lcd"]["system"]["mtr"]["score"] == 100 / 16
    assert "BLEC* 50.0%" in format_report(report)
