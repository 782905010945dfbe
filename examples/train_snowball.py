"""Train SNOWBALL (Shu et al. 2021), then report on Logic2Text and LCD, and on its evaluator beside the checker.

    python examples/train_snowball.py --recipe examples/snowball/cpu.yaml

Run the same command again to go on after a stop, or with more --rounds to train on.
"""

import sys

from logic2text.experiments.snowball.recipe import SnowballRecipe
from logic2text.experiments.snowball.rounds import train
from tablelogic import InputError

if __name__ == "__main__":
    try:
        train(SnowballRecipe.from_command_line())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
