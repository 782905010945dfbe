"""The page of this metric's Space."""

from pathlib import Path

import evaluate

from tablelogic.evaluation.metric_widget import build_widget

demo = build_widget(evaluate.load(str(Path(__file__).with_name("logic_fidelity.py"))))

if __name__ == "__main__":
    demo.launch()
