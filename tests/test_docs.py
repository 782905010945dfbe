import re
import shlex
from importlib import import_module

import pytest

from logic2text_cli import main
from support import ROOT

# The other pages' examples download a model.
PAGES = [
    "docs/forms.md",
    "docs/tables.md",
    "docs/findings.md",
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


def test_the_readme_shows_what_the_commands_print(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    shown = re.findall(
        r"^\$ logic2text (.*)\n((?:(?!\$ |`).*\n)*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
    )
    assert shown
    for command, output in shown:
        main(shlex.split(command))
        assert capsys.readouterr().out == output
