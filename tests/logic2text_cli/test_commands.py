import json
import re
import tracemalloc

import pytest
from transformers import pipeline

from logic2text_cli import main
from support import DELIVERIES, LEAGUE, SAMPLE, SCORE_FORM
from tablelogic import Table, describe, execute, realize
from tablelogic.io.records import read_records

TEST = SAMPLE / "test.jsonl"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status == 2 else output.out.splitlines()

    return run


def test_generate_by_rules(run):
    assert run("generate", "--form", SCORE_FORM, "--caption", "1998 cup", "--model", "rules") == [
        realize(SCORE_FORM, "1998 cup")
    ]


def test_generate_with_a_model_keeps_the_order(run, saved):
    for flags, source in (([], "rules"), (["--no-guard"], "model")):
        lines = [
            json.loads(line) for line in run("generate", "--input", TEST, "--model", saved, "--format", "jsonl", *flags)
        ]
        assert [(line["logic_str"], line["source"]) for line in lines] == [
            (record["logic_str"], source) for record in read_records(TEST)
        ]


def test_describe(run, saved):
    lines = [json.loads(line) for line in run("describe", LEAGUE, "-n", 4, "--format", "jsonl")]
    assert [line["text"] for line in lines] == run("describe", LEAGUE, "-n", 4, "--model", saved)
    by_pipeline = describe(Table.read(LEAGUE), 4, writer=pipeline("logic2text", saved), guard=False)
    plain = [one for one in by_pipeline if not any(node.operator.is_analytic for node in one.form.root.calls())]
    assert plain == [one for one in by_pipeline if one.source == "model"] != []
    assert [one.text for one in by_pipeline] == run("describe", LEAGUE, "-n", 4, "--model", saved, "--no-guard")
    assert [execute(line["logic_str"], Table.read(LEAGUE)) and bool(line["evidence"]) for line in lines] == [True] * 4


def test_describe_as_a_paragraph_or_markdown(run):
    sentences = [statement.text for statement in describe(DELIVERIES, 5)]
    assert run("describe", DELIVERIES, "--format", "paragraph") == [" ".join(sentences[:4])]
    assert run("describe", DELIVERIES, "--format", "paragraph", "-n", 2) == [" ".join(sentences[:2])]
    markdown = run("describe", DELIVERIES, "--format", "markdown", "-n", 1, "--caption", "Deliveries")
    assert markdown == ["## Deliveries", "", f"- {sentences[0]}"]


def test_execute(run):
    assert run("execute", LEAGUE, "hop { argmax { all_rows ; wins } ; coach }") == ["Peña"]
    assert run("execute", LEAGUE, "only { all_rows }") == ["false"]
    assert json.loads(*run("execute", LEAGUE, "only { filter_eq { all_rows ; region ; west } }", "--evidence")) == {
        "answer": True,
        "evidence": [[3, 1]],
    }


def test_check(run):
    assert run("check", SCORE_FORM, realize(SCORE_FORM)) == ["ok"]
    assert "argmax" in run("check", "--form", SCORE_FORM, "--sentence", "the highest attendance was 5032", status=1)[0]
    assert [json.loads(line)["ok"] for line in run("check", "--input", TEST, "--format", "jsonl")] == [True] * 8


def test_evaluate_a_model_and_its_predictions_alike(run, saved, tmp_path):
    def results(*source):
        return json.loads("".join(run("evaluate", "--input", TEST, "--format", "json", *source)))["results"]

    run("generate", "--input", TEST, "--model", saved, "--no-guard", "--format", "jsonl", "-o", tmp_path / "out.jsonl")
    assert results("--model", saved) == results("--predictions", tmp_path / "out.jsonl")


def test_augment_is_seeded_and_its_output_reads_back(run, tmp_path):
    run("augment", "--input", TEST, "--ratio", 2, "-o", tmp_path / "out.jsonl")
    assert len(read_records(tmp_path / "out.jsonl", ["sent"])) == 24
    assert run("augment", "--input", TEST, "--ratio", 2) == (tmp_path / "out.jsonl").read_text().splitlines()


def test_augment_records_each_edits_type(run):
    lines = run("augment", "--input", SAMPLE / "train.jsonl", "--edits", "direction=2,value", "--ratio", "inf")
    assert {json.loads(line)["edit"] for line in lines} == {"direction", "value"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", "--form", "eq { a"], "position 3"),
        (["generate", "--form", SCORE_FORM, "--model", "no/such"], "neither a model's folder"),
        (["generate", "--form", SCORE_FORM, "--model", SAMPLE], "not a trained logic2text model"),
        (["generate", "--form", SCORE_FORM], "could not be downloaded or opened. Try again when the Hub can be"),
        (["describe", LEAGUE, "--model", "default"], "use --model rules"),
        (["augment", "--input", TEST, "--edits", "negaton"], "Did you mean 'negation'"),
        (["describe", "missing.csv"], "no such file"),
        (["describe", LEAGUE, "--model", "rules", "-o", "/no/such/folder/out.txt"], "No such file"),
        (["execute", LEAGUE, "sum { all_rows ; win }"], "Did you mean 'Wins'"),
        (["check", SCORE_FORM], "a form and a sentence"),
        (["evaluate", "--input", TEST, "--predictions", LEAGUE.with_name("orders.csv")], "'text' or 'prediction'"),
        (["evaluate", "--data-dir", SAMPLE], "does not exist"),
    ],
)
def test_bad_input_gets_a_message(run, arguments, message):
    assert message in run(*arguments, status=2)


@pytest.mark.parametrize("model", ["rules", "saved"])
def test_bad_records_are_reported_and_the_others_keep_their_lines(capsys, tmp_path, saved, model):
    good = json.dumps({"logic_str": SCORE_FORM})
    unusable = "count { all_rows ; a }" if model == "rules" else f"eq {{ {'x ' * 2000}; 1 }}"
    lines = [good, "{oops", json.dumps({"logic_str": "eq {"}), json.dumps({"logic_str": unusable}), good]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    assert (
        main(["generate", "--input", str(tmp_path / "in.jsonl"), "--model", saved if model == "saved" else model]) == 2
    )
    output = capsys.readouterr()
    assert output.out.splitlines() == [realize(SCORE_FORM), "", "", "", realize(SCORE_FORM)]
    assert re.findall(r"error: .*?line (\d)", output.err) == ["2", "3", "4"]


def test_generation_streams_whole_lines_in_constant_memory(run, tmp_path):
    def peak(count):
        (tmp_path / "in.csv").write_text(
            "logic_str\n" + "".join(f"eq {{ count {{ all_rows }} ; {n} }}\n" for n in range(count))
        )
        tracemalloc.start()
        run("generate", "--input", tmp_path / "in.csv", "-o", tmp_path / "out.txt", "--model", "rules")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (tmp_path / "out.txt").read_text().endswith(f"There were {count - 1} entries.\n")
        return size

    assert peak(1100) * 1.5 > peak(6000)


def test_generate_takes_a_table_its_glossary_and_a_style(run, tmp_path):
    form, glossary = "most_greater { all_rows ; Wins ; 5 }", tmp_path / "glossary.yaml"
    glossary.write_text("rows: crew\n")
    command = ("generate", "--form", form, "--model", "rules")
    assert run(*command, "--table", LEAGUE) == [realize(form, table=Table.read(LEAGUE))]
    (line,) = run(*command, "--table", LEAGUE, "--glossary", glossary, "--style", "Dataset")
    assert "crews" in line and line.islower() and line.endswith(" .")
    assert "--table FILE" in run(*command, "--glossary", glossary, status=2)
    assert "Wins" in run(*command, "--table", DELIVERIES, status=2)
