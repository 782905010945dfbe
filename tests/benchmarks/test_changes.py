from runpy import run_path

import pytest

from support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
changes = run_path(str(ROOT / "benchmarks" / "changes.py"))


@pytest.mark.parametrize("cause", [*changes["CAUSES"], None])
def test_a_planted_cause_is_named_and_no_other(cause):
    is_right, about, statements = changes["trial"](cause, seed=0)
    assert is_right, f"{about}\n{statements}"
