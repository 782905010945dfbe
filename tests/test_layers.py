import ast
import subprocess
import sys

import pytest

from support import LEAGUE, ROOT, SAMPLE, SCORE_FORM


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [("tablelogic", {"logic2text", "logic2text_cli", "torch", "transformers"}), ("logic2text", {"logic2text_cli"})],
)
def test_imports_point_down(package, forbidden):
    imported = set()
    for path in (ROOT / "src" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert "tablelogic.io.records" in imported
    assert not {name.partition(".")[0] for name in imported} & forbidden


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["generate", "--form", SCORE_FORM, "--model", "rules"],
        ["describe", LEAGUE, "--format", "html", "--model", "rules"],
        ["evaluate", "--input", SAMPLE / "test.jsonl", "--model", "rules"],
        ["audit", "forms", SAMPLE / "train.jsonl"],
        ["audit", "pairs", SAMPLE / "pairs.csv"],
        ["augment", "--input", SAMPLE / "test.jsonl"],
        ["register"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_commands_without_a_model_run_without_torch(arguments):
    program = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import logic2text_cli.__main__"
    assert subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, check=True).stdout
