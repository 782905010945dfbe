import re
import shlex

import pytest

from logic2text_cli import main
from support import ROOT

# The other pages' examples download a model.
PAGES = [
    "docs/forms.md",
    "docs/tables.md",
    "docs/checker.md",
    *(f"metrics/{name}/README.md" for name in ("blec", "blec_star", "logic_fidelity")),
]


@pytest.mark.parametrize("page", PAGES)
def test_python_examples_hold(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert "assert" in example
    exec(example, {})


def test_the_readme_shows_what_the_commands_print(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    shown = re.findall(r"^\$ logic2text (.*)\n([^$`]*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert shown
    for command, output in shown:
        main(shlex.split(command))
        assert capsys.readouterr().out == output
