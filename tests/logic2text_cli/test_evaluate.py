import json
from pathlib import Path

import pytest
from sacrebleu import corpus_bleu

from logic2text_cli import main
from support import SAMPLE, SCORE_FORM
from tablelogic.evaluation.report import format_report
from tablelogic.io.records import read_records

TEST = SAMPLE / "test.jsonl"
RECORDS = read_records(TEST)


@pytest.fixture
def evaluate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def evaluate(predictions, *flags, name="out.txt", records=TEST, status=0):
        Path(name).write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in predictions))
        assert main(["evaluate", "--input", str(records), "--predictions", name, "--format", "json", *flags]) == status
        output = capsys.readouterr()
        return output.out and json.loads(output.out), output.err

    return evaluate


def score(report, metric):
    (result,) = report["results"].values()
    return result["system"][metric]["score"]


def test_normalize_is_asked_for_and_named_in_the_report(evaluate):
    plain, messages = evaluate([record["sent"] for record in RECORDS])
    assert not messages and "normalized" not in plain and "--normalize" not in format_report(plain)
    typed = [record["sent"].title().replace(" .", ".") for record in RECORDS]
    raw, messages = evaluate(typed)
    assert "8 of 8 predictions have capitals" in messages and score(raw, "blec_star") == 0
    normal, messages = evaluate(typed, "--normalize", "--report", "page.html")
    assert score(normal, "blec_star") == score(plain, "blec_star") > 0 and not messages
    assert normal["format_version"] == 1 and normal["normalized"]
    assert "--normalize" in format_report(normal) and "--normalize" in Path("page.html").read_text()


def test_predictions_that_carry_their_form_must_match(evaluate):
    lines = [{"Form": record["logic_str"].replace(" { ", "{"), "out": record["sent"]} for record in RECORDS]
    Path("mine.jsonl").write_text(TEST.read_text().replace('"logic_str"', '"form"'))
    flags = ("--field", "text=out", "--field", "logic_str=form")
    assert score(evaluate(lines, *flags, records="mine.jsonl")[0], "bleu") == pytest.approx(100)
    lines[2], lines[3] = lines[3], lines[2]
    message = evaluate(lines, *flags, records="mine.jsonl", status=2)[1]
    assert "out.txt, line 3 is for the form" in message and "mine.jsonl, line 3 has" in message


def test_predictions_that_carry_their_form_may_cover_some_records(evaluate):
    lines = [{"logic_str": record["logic_str"], "text": record["sent"]} for record in RECORDS[5:2:-1]]
    report, _ = evaluate(lines, "--against", "rules", "--report", "page.html")
    assert list(report["results"]) == ["test.jsonl (3 of 8)"]
    assert report["results"]["test.jsonl (3 of 8)"]["system"]["bleu"]["score"] == pytest.approx(100)
    for unmatched in {"text": "it has no form ."}, lines[0]:
        assert "Give one for each" in evaluate([*lines, unmatched], status=2)[1]


@pytest.mark.parametrize("name", ["mine.jsonl", "mine.csv"])
def test_several_references(evaluate, name):
    references = ["the highest score had an attendance of 5032 .", "the top game drew 5032 fans in all ."]
    sentence = "the top game drew an attendance of 5032 ."
    Path("mine.jsonl").write_text(json.dumps({"logic_str": SCORE_FORM, "sent": references}))
    Path("mine.csv").write_text(f"logic_str,a,b\n{SCORE_FORM},{','.join(references)}")
    report, _ = evaluate([sentence], *(["--field", "sent=a", "--field", "sent=b"] * (name == "mine.csv")), records=name)
    assert score(report, "blec_star") == 100
    expected = corpus_bleu([sentence], [[reference] for reference in references], tokenize="none")
    assert score(report, "bleu") == pytest.approx(expected.score)


def test_an_empty_row_is_an_empty_sentence_only_if_a_record_needs_it(evaluate):
    sentences = [record["sent"] for record in RECORDS]
    report, messages = evaluate([sentences[0], "", *sentences[1:]])
    assert score(report, "logic_fidelity") == 100 and "left out 1 empty row" in messages
    report, _ = evaluate(["text", '""', *(f'"{sentence}"' for sentence in sentences[1:])], name="out.csv")
    assert score(report, "logic_fidelity") == 87.5
