import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pairaudit.linear_model import LinearModel
from support import ROOT


@pytest.mark.parametrize("edits", ["none", "full", "incomplete"])
@pytest.mark.parametrize(
    "model", [LinearModel.of_proposition_1(0.7), LinearModel((0.3, -0.8), (1.1,), (0.5, 2), 0.7, 1.5)]
)
def test_closed_forms_agree_with_simulation(model, edits):
    weights, error = model.simulate(edits)
    assert weights == pytest.approx(model.weights(edits), abs=0.005)
    assert error == pytest.approx(model.error(edits), abs=0.003)


@pytest.mark.parametrize("share", [0.1, 0.49, 0.51, 0.7])
def test_incomplete_edits_hurt_below_one_half(share):
    model = LinearModel.of_proposition_1(share)
    assert model.error("none") == pytest.approx(1 / 6)
    assert model.error("incomplete") == pytest.approx(1 / 2 - share / (1 + share))
    assert (model.error("incomplete") > model.error("none")) == (share < 1 / 2)


def test_the_example_plots_each_line_and_each_simulation():
    svg = subprocess.run([sys.executable, ROOT / "examples" / "linear_model.py"], capture_output=True, check=True)
    plot = ElementTree.fromstring(svg.stdout)
    assert (len(plot.findall("{*}polyline")), len(plot.findall("{*}circle"))) == (4, 33)
