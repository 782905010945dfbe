import numpy as np
import pytest

from support import SCORE_FORM
from tablelogic import InputError, parse
from tablelogic.claims.kinds import logic_kind
from tablelogic.evaluation.bootstrap import paired_test, with_intervals
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.evaluation.report_page import render_report


def share(totals):
    return {"share": totals[1] / totals[0]}


def verdicts(*passed):
    return np.array([[1, verdict] for verdict in passed])


def test_the_paired_test_agrees_with_the_exact_one():
    # Of ten examples that differ, nine favour the first system: 2 * 11 / 1024 by the sign test.
    first, second = verdicts(*[1] * 9, 0, *[1] * 90), verdicts(*[0] * 9, 1, *[1] * 90)
    result = paired_test(first, second, share)["share"]
    assert result["score"] == pytest.approx(0.08) and result["low"] > 0
    assert result["p"] == pytest.approx(22 / 1024, abs=0.012)
    assert paired_test(first, first, share)["share"] == {"score": 0, "low": 0, "high": 0, "p": 1}


def test_an_interval_covers_the_spread_of_seeds():
    runs = [verdicts(*[1] * 100), verdicts(*[0] * 100)]
    assert with_intervals(runs, share)["share"] == {"score": 0.5, "low": 0, "high": 1}


def test_records_without_references_get_the_metrics_that_need_none():
    records = [{"logic_str": SCORE_FORM}] * 2
    sentences = ["the top score drew 5032 fans", "the highest attendance was 5032"]
    report = build_report({"mine": records}, {"mine": sentences})
    assert {name: s["score"] for name, s in report["results"]["mine"]["system"].items()} == {
        "blec": 100,
        "logic_fidelity": 50,
    }
    assert "BLEU" not in format_report(report)
    with pytest.raises(InputError, match=r"record 2 .* has no 'sent'"):
        build_report({"mine": [records[0] | {"sent": "x"}, records[1]]}, {"mine": sentences})


def test_logic_kinds_are_the_datasets(corpus):
    records = corpus["validation"]
    assert sum(logic_kind(parse(record["logic_str"])) == record["action"] for record in records) > 0.98 * len(records)


def test_the_page_marks_the_faulty_node_filters_and_keeps_text_as_text(browser, tmp_path):
    hostile = '"></script><img src=x onerror="document.title=1">'
    records = [
        {"topic": hostile, "logic_str": SCORE_FORM, "sent": "the top score drew 5032 fans", "edit": hostile},
        {"topic": "", "logic_str": "most_eq { all_rows ; <b>team ; hull }", "sent": "most were hull"},
    ]
    systems = {
        hostile: {hostile: ["the highest attendance was 5032", hostile]},
        "b": {hostile: [records[0]["sent"]] * 2},
    }
    report = build_report({hostile: records}, systems[hostile], hostile, against=("b", systems["b"]))
    (tmp_path / "report.html").write_text(render_report(report, {hostile: records}, systems), encoding="utf-8")
    browser.get((tmp_path / "report.html").as_uri())

    def texts(selector):
        return [found.text for found in browser.find_elements("css selector", selector) if found.is_displayed()]

    assert browser.title == f"{hostile} against b" and not browser.find_elements("css selector", "img, b")
    assert "p=" in texts("#scores")[0] and texts("output") == ["3 of 3"]
    browser.find_element("css selector", "option[value=column]").click()
    assert texts("article mark") == ["argmax", "all_rows", "score"]
    browser.find_element("css selector", "input").send_keys("no such words")
    assert texts("article") == []


@pytest.mark.parametrize(("unit", "is_listed"), [("kg", False), ("lb", True)])
def test_the_page_heeds_a_records_units_as_the_score_does(unit, is_listed):
    form = "eq { hop { argmax { all_rows ; score } ; weight } ; 5 }"
    data = {"sample": [{"logic_str": form, "rows": "parcels", "units": {"weight": "kg"}}]}
    sentences = {"sample": [f"The parcel with the highest score had a weight of 5 {unit}."]}
    page = render_report(build_report(data, sentences, "one"), data, {"one": sentences})
    assert ("said in another unit" in page) == is_listed
