"""What every command does with the files that it reads and writes."""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from logic2text_cli import generate, main
from support import LEAGUE, SAMPLE, SCORE_FORM
from tablelogic import realize

RULES = ("--model", "rules")
GENERATE = ("generate", *RULES, "--input")
ONE_FORM = ("generate", *RULES, "--form", SCORE_FORM)
SENTENCE = realize(SCORE_FORM) + "\n"
RECORD = json.dumps({"logic_str": SCORE_FORM}) + "\n"
COMMAND = (sys.executable, "-m", "logic2text_cli")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source, name in ((SAMPLE / "test.jsonl", "in.jsonl"), (SAMPLE / "pairs.csv", "pairs.csv"), (LEAGUE, "t.csv")):
        shutil.copy(source, name)
    Path("said.txt").write_text("a sentence .\n" * 8)

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capsys.readouterr()

    return run


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("generate --model rules --input in.jsonl -o", "in.jsonl"),
        ("describe t.csv --model rules -o", "t.csv"),
        ("glossary t.csv -o", "t.csv"),
        ("augment --input in.jsonl -o", "in.jsonl"),
        ("evaluate --model rules --input in.jsonl --report", "in.jsonl"),
        ("evaluate --input in.jsonl --predictions said.txt -o", "said.txt"),
        ("evaluate --model rules --input in.jsonl --against said.txt -o", "said.txt"),
        ("audit forms in.jsonl --test-set", "in.jsonl"),
        ("audit pairs pairs.csv:train -o", "pairs.csv"),
        ("audit pairs pairs.csv --edits", "pairs.csv"),
    ],
)
def test_no_command_writes_onto_its_input(run, command, victim, link):
    if link:
        link(victim, "alias")
    before = contents()
    assert "would overwrite the input" in run(*command.split(), "alias" if link else victim, status=2).err
    assert contents() == before


def test_nor_onto_its_model(run):
    Path("config.json").write_text("{}")
    assert "would overwrite" in run("draw", "--form", SCORE_FORM, "--model", ".", "-o", "config.json", status=2).err


def test_nor_through_the_shell(run):
    before = contents()
    with Path("in.jsonl").open() as source, Path("in.jsonl").open("a") as appended:
        for arguments, streams in ((["-", "-o", "in.jsonl"], {"stdin": source}), (["in.jsonl"], {"stdout": appended})):
            assert subprocess.run([*COMMAND, *GENERATE, *arguments], **streams, stderr=subprocess.PIPE).returncode == 2
    assert contents() == before


def test_outputs_are_checked_before_the_work(run):
    assert "different files" in run("evaluate", "--input", "absent.jsonl", "-o", "a", "--report", "./a", status=2).err
    assert "is a folder" in run("evaluate", "--input", "absent.jsonl", "-o", ".", status=2).err


@pytest.mark.parametrize("form", ["eq {", "count { all_rows ; surplus }"])
@pytest.mark.parametrize("output", ["said.txt", "new.txt"])
def test_a_failure_changes_no_file(run, form, output):
    Path("bad.jsonl").write_text(json.dumps({"logic_str": form}))
    before = contents()
    run("generate", *RULES, "--form", form, "-o", output, status=2)
    run(*GENERATE, "bad.jsonl", "--format", "jsonl", "-o", output, status=2)
    assert contents() == before


def test_an_interrupted_run_keeps_the_old_file_and_its_own_work(run, monkeypatch):
    def write(records, *arguments, real=generate.write):
        if len(records) < 512:
            raise KeyboardInterrupt
        return real(records, *arguments)

    monkeypatch.setattr(generate, "write", write)
    Path("many.jsonl").write_text(RECORD * 600)
    message = run(*GENERATE, "many.jsonl", "-o", "said.txt", status=130).err
    (partial,) = Path().glob("said.txt.*.partial")
    assert Path("said.txt").read_text() == "a sentence .\n" * 8
    assert partial.read_text() == SENTENCE * 512 and partial.name in message


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_output_keeps_its_links_and_mode(run, link):
    Path("said.txt").chmod(0o640)
    link("said.txt", "alias")
    names = set(contents())
    run(*ONE_FORM, "-o", "alias")
    assert Path("said.txt").read_text() == SENTENCE and Path("alias").samefile("said.txt")
    assert Path("said.txt").stat().st_mode & 0o777 == 0o640 and set(contents()) == names


def test_streams_as_outputs(run):
    assert run(*ONE_FORM, "-o", "-").out == SENTENCE and not Path("-").exists()
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("pipe").read_text)
        run(*ONE_FORM, "-o", "pipe")
    assert received.result() == SENTENCE and Path("pipe").is_fifo()
    with Path("said.txt").open("a") as log:
        subprocess.run([*COMMAND, *ONE_FORM, "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("said.txt").read_text() == "a sentence .\n" * 8 + SENTENCE


def test_check_keeps_its_status_when_its_reader_leaves(run):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check", SCORE_FORM, "Wrong."], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_run_that_a_closed_pipe_kept_from_writing_its_file_does_not_succeed(run):
    Path("some.jsonl").write_text("{oops\n" + RECORD)
    before, (reader, writer) = contents(), os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *GENERATE, "some.jsonl", "-o", "said.txt"], stderr=writer)
    os.close(writer)
    assert done.returncode != 0 and contents() == before


def test_check_counts_a_record_that_got_no_sentence_as_a_failure(run):
    Path("some.jsonl").write_text(RECORD + "{oops\n" + RECORD)
    run(*GENERATE, "some.jsonl", "--format", "jsonl", "-o", "out.jsonl", status=2)
    lines = run("check", "--input", "out.jsonl", "--format", "jsonl", status=1).out.splitlines()
    assert [json.loads(line)["ok"] for line in lines] == [True, False, True]
    assert "line 2: no sentence was generated" in run("check", "--input", "out.jsonl", status=1).out


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("generate --model rules --input", "in.jsonl"),
        ("check --format jsonl --input", "in.jsonl"),
        ("augment --input", "in.jsonl"),
        ("audit forms", "in.jsonl"),
        ("audit pairs", "pairs.csv"),
    ],
)
def test_standard_input_pipes_and_gzip_read_as_the_file_does(run, monkeypatch, command, name):
    content, expected = Path(name).read_bytes(), run(*command.split(), name).out
    Path(f"{name}.gz").write_bytes(gzip.compress(content))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert run(*command.split(), f"{name}.gz").out == run(*command.split(), "-").out == expected
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit(Path("pipe").write_bytes, content)
        assert run(*command.split(), "pipe").out == expected


@pytest.mark.parametrize("gap", [",", "Topic,logic_str"])
def test_output_lines_match_the_rows_of_a_sheet(run, gap):
    Path("sheet.csv").write_text(f"topic,logic_str\n,{SCORE_FORM}\n{gap}\n\n  \n,{SCORE_FORM}\n,\n")
    output = run(*GENERATE, "sheet.csv")
    assert output.out == f"{SENTENCE}\n{SENTENCE}" and "line 3" in output.err
    run(*GENERATE, "sheet.csv", "--format", "jsonl", "-o", "out.jsonl")
    assert run("check", "--input", "out.jsonl").out.count("ok") == 2


@pytest.mark.parametrize(
    "command", ["generate --model rules --input", "check --input", "augment --input", "audit forms"]
)
def test_fields_are_named_by_a_flag(run, command):
    expected = run(*command.split(), "in.jsonl").out
    Path("in.jsonl").write_text(
        Path("in.jsonl").read_text().replace('"logic_str"', '"Form"').replace('"sent"', '"ref"')
    )
    flags = ("--field", "logic_str=form", "--field", "sent=ref")
    renamed = run(*command.split(), "in.jsonl", *flags).out
    if command.startswith("augment"):  # its fields come in another order
        renamed, expected = (list(map(json.loads, text.splitlines())) for text in (renamed, expected))
    assert renamed == expected
    assert "Did you mean 'topic'" in run(*command.split(), "in.jsonl", *flags, "--field", "topic=topik", status=2).err


def test_labels_stay_text_in_markdown(run):
    rows = [f"film {n} is good,<unk>\nfilm {n} is not good,\\<b>[x](y)\n" for n in range(30)]
    Path("marked.csv").write_text("text,label\n" + "".join(rows))
    html = MarkdownIt("commonmark").enable("table").render(run("audit", "pairs", "marked.csv").out)
    assert "&lt;unk&gt;" in html and "&lt;b&gt;[x](y)" in html
    assert not any(tag in html for tag in ("<unk>", "<b>", "<a "))
