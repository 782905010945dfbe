from support.visitor import boxes, cut_off, unmarked_scrollers
from tablelogic.evaluation.report import build_report
from tablelogic.evaluation.report_page import render_report


def test_every_bar_is_in_sight_and_a_wide_table_says_that_it_scrolls(phone, records, tmp_path):
    data, sentences = {"sample": records}, {"sample": ["the highest score"] * len(records)}
    page = render_report(build_report(data, sentences, "constant"), data, {"constant": sentences})
    (tmp_path / "report.html").write_text(page, encoding="utf-8")
    phone.get((tmp_path / "report.html").as_uri())
    assert len(boxes(phone, "figure rect")) > 6
    assert cut_off(phone, "figure *") == []
    assert unmarked_scrollers(phone) == []
    assert phone.execute_script("return document.documentElement.scrollWidth") <= 390
