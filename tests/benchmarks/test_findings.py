from random import Random
from runpy import run_path
from types import SimpleNamespace

import pytest

from support import ROOT
from tablelogic import describe

findings = SimpleNamespace(**run_path(str(ROOT / "benchmarks" / "findings.py")))


@pytest.mark.parametrize("story", findings.STORIES)
def test_a_strong_story_is_among_the_first_statements(story):
    assert findings.story_trial(story, "strong", seed=1, sizes=[150]).wrong is None


@pytest.mark.parametrize("layout", findings.LAYOUTS)
def test_noise_raises_no_alarm(layout):
    assert findings.noise_trial(layout, seed=0, sizes=[150]).wrong is None


@pytest.mark.parametrize("trap", findings.TRAPS)
def test_a_trap_draws_no_misleading_statement(trap):
    assert findings.trap_trial(trap, seed=0, sizes=[600]).wrong is None


def test_the_traps_catch_a_search_that_ignores_groups(monkeypatch):
    monkeypatch.setattr("tablelogic.search.robustness._MAX_GROUPINGS", 0)
    for trap in ("reversed average", "reversed rate", "reversed correlation"):
        assert findings.trap_trial(trap, seed=0, sizes=[600]).wrong


def test_a_trend_is_notable_and_counts_only_in_its_own_direction():
    draft = findings.drafted("series", Random(0), [40])
    story = findings.trend(draft, findings.STRENGTHS["strong"])
    table = draft.table()
    told = [statement for statement in describe(table) if story.is_told_by(statement, table)]
    opposite = findings.Story(story.kinds, story.columns, direction=-story.direction)
    assert findings.is_notable(told[0], draft.theme)
    assert not opposite.is_told_by(told[0], table)
