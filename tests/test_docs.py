import json
import re
import shlex
import subprocess
import sys
from importlib import import_module

import pytest

from logic2text_cli import main
from support import ROOT

# The other pages' examples download a model.
PAGES = [
    "docs/forms.md",
    "docs/tables.md",
    "docs/large-tables.md",
    "docs/findings.md",
    "docs/comparing.md",
    "docs/glossary.md",
    "docs/checker.md",
    *(f"metrics/{name}/README.md" for name in ("blec", "blec_star", "logic_fidelity")),
]


@pytest.mark.parametrize("page", PAGES)
def test_python_examples_hold(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize("package", ["tablelogic", "logic2text", "logic2text.training"])
def test_the_api_page_has_every_public_name(package):
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in import_module(package).__all__ if not re.search(rf"`{name}\b", page)] == []


def readme_commands(with_model):
    """Return the arguments and the output of the README's commands that run the packaged model, or of the others."""
    readme = (ROOT / "README.md").read_text("utf-8")
    shown = re.findall(r"^\$ logic2text (.*)\n((?:(?!\$ |`).*\n)*)", readme, re.MULTILINE)
    commands = [
        (shlex.split(command), output)
        for command, output in shown
        if with_model == (command.startswith("generate") and "--model rules" not in command)
    ]
    assert commands
    return commands


def test_the_readme_shows_what_the_commands_print(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for arguments, output in readme_commands(with_model=False):
        main(arguments)
        assert capsys.readouterr().out == output


@pytest.mark.download
def test_the_readme_shows_the_models_own_sentence(online, tmp_path):
    elsewhere = online | {"HF_MODULES_CACHE": str(tmp_path)}
    for arguments, output in readme_commands(with_model=True):
        command = [sys.executable, "-m", "logic2text_cli", *arguments, "--format", "jsonl"]
        written = json.loads(subprocess.run(command, env=elsewhere, stdout=subprocess.PIPE, check=True).stdout)
        assert (written["text"], written["source"]) == (output.strip(), "model")


@pytest.mark.download
def test_the_readmes_python_runs(online, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    elsewhere = online | {"HF_MODULES_CACHE": str(tmp_path)}  # `register` writes there
    subprocess.run([sys.executable, "-c", f"{example}assert '5032' in text"], cwd=tmp_path, env=elsewhere, check=True)


def test_the_readmes_scores_are_those_of_the_results_page():
    scores = re.findall(r"\| (\d+\.\d+) ", (ROOT / "README.md").read_text("utf-8"))
    results = (ROOT / "docs" / "results.md").read_text("utf-8")
    assert scores
    assert [score for score in scores if f"| {score} " not in results] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    patterns = ("*.md", "docs/*.md", "metrics/*/*.md", "dataset_scripts/*/*.md", "benchmarks/*.md")
    pages = [page for pattern in patterns for page in ROOT.glob(pattern)]
    links = [
        (str(page.relative_to(ROOT)), (page.parent / (path or page.name)).resolve(), anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors(link[1]))] == []
    assert set(ROOT.resolve().glob("docs/*.md")) <= {path for source, path, _ in links if source == "README.md"}


def test_every_page_that_the_source_names_exists():
    files = [file for folder in ("src", "examples", "benchmarks") for file in (ROOT / folder).rglob("*")]
    texts = [file.read_text("utf-8") for file in files if file.suffix in (".py", ".yaml", ".md", ".html")]
    named = {page for text in texts for page in re.findall(r"\bdocs/[\w-]+\.md", text)}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
