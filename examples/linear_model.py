"""Plot the error of the linear model of Joshi and He 2022 against the share of robust signal that the edits touch.

python examples/linear_model.py > docs/linear-model.svg
"""

from pathlib import Path

import numpy as np
from jinja2 import Template

from pairaudit.linear_model import LinearModel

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
    right, top = map(max, zip(*(point for points in lines.values() for point in points), strict=True))
    plot = Template(Path(__file__).with_suffix(".svg.jinja").read_text("utf-8"), autoescape=True, trim_blocks=True)
    title, axis = "Error: closed forms, and simulation as dots", "a, the edited share of ‖μ_r‖²"
    print(plot.render(title=title, axis=axis, lines=lines, dots=dots, right=right, top=top))
