import subprocess
import sys
from pathlib import Path

import pytest

from logic2text_cli import main

LEAGUE = Path(__file__).parents[2] / "examples" / "tables" / "league.csv"
UNUSED = ["tablelogic.checking", "tablelogic.counterfactual", "pairaudit", "pandas", "sqlglot", "tqdm"]


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [(["--help"], [*UNUSED, "duckdb", "numpy"]), (["describe", LEAGUE], UNUSED)],
    ids=["help", "describe"],
)
def test_a_command_starts_without_the_modules_that_it_does_not_use(arguments, unused):
    command = [sys.executable, "-X", "importtime", "-m", "logic2text_cli", *arguments]
    log = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "tablelogic.table" in imported
    assert imported.isdisjoint(unused)


def test_the_help_sums_up_commands_that_it_does_not_import(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    assert "describe Write true statements about a table." in " ".join(capsys.readouterr().out.split())
