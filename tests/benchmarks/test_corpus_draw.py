from importlib import import_module
from random import Random

import pytest

from support import ROOT
from tablelogic import Table, execute
from tablelogic.language.forms import Form


@pytest.fixture
def draw_pairs(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "dataset_scripts" / "natural")
    return import_module("draw_pairs")


@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
def test_every_shape_gives_a_true_form_about_some_invented_table(draw_pairs):
    gappy = Table(["town", "fee", "laps"], [[f"Town {n}", n * 7 if n % 3 else "", n * n] for n in range(12)])
    tables, rng = [gappy, *(source.table for source in draw_pairs.invented_sources())], Random(0)
    for kind, (shape, _) in (draw_pairs.SHAPES | draw_pairs.HARD).items():
        drawn = ((draw_pairs.composer_for(table, rng).claim(shape), table) for table in tables for _ in range(5))
        form, table = next(((form, table) for form, table in drawn if form), (None, None))
        assert isinstance(form, Form) and execute(form, table) is True, kind
