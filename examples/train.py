"""Train a structure-masked model on the stock Trainer, then report on Logic2Text and LCD.

    accelerate launch examples/train.py
    accelerate launch examples/train.py --no-mask --ratio 0 --output-dir outputs/plain
    accelerate launch examples/train.py --recipe examples/recipes/paper.yaml

On a CPU, `accelerate launch --cpu` uses every core instead of one.
Run the same command again to resume from the last checkpoint, or with more --steps to train on.
"""

import sys

from logic2text.training import Recipe, run
from tablelogic import InputError


def train(recipe: Recipe) -> None:
    test_sets = run.sets_to_report(recipe)  # read first, so that a bad file stops the run before it trains
    model, processor = run.fit(recipe, *run.training_records(recipe))
    run.report(model, processor, test_sets, recipe)


if __name__ == "__main__":
    try:
        train(Recipe.from_command_line())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
