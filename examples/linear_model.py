"""Plot the error of the linear model of Joshi and He 2022 against the share of robust signal that the edits touch.

python examples/linear_model.py > docs/linear-model.svg
"""

import numpy as np

from pairaudit.linear_model import LinearModel
from tablelogic.pages import line_plot

TITLES = {"none": "no edits", "incomplete": "incomplete edits", "full": "full edits"}


def as_printed(share: float) -> float:
    """The paper's equation 18."""
    return 1 / 2 + share / (1 + share) - share


if __name__ == "__main__":
    fine, coarse = np.linspace(0, 1, 51), np.linspace(0, 1, 11)
    model = LinearModel.of_proposition_1
    lines = {title: [(a, model(a).error(edits)) for a in fine] for edits, title in TITLES.items()}
    dots = {title: [(a, model(a).simulate(edits)[1]) for a in coarse] for edits, title in TITLES.items()}
    lines["incomplete, as printed"] = [(a, as_printed(a)) for a in fine]
    print(line_plot("Error: closed forms, and simulation as dots", "a, the edited share of ‖μ_r‖²", lines, dots))
