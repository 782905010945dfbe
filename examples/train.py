"""Train a structure-masked model on the stock Trainer, then report on Logic2Text and LCD.

    accelerate launch examples/train.py
    accelerate launch examples/train.py --no-mask --ratio 0 --output-dir outputs/plain
    accelerate launch examples/train.py --recipe examples/recipes/paper.yaml

Run the same command again to resume from the last checkpoint.
"""

import sys

from transformers import Seq2SeqTrainer

from logic2text import DataCollatorWithStructureMask
from logic2text.training import CounterfactualDataset, Recipe, run
from tablelogic import InputError


def train(recipe: Recipe) -> None:
    arguments = run.training_arguments(recipe)
    checkpoint = run.checkpoint_to_resume(recipe)
    train_records, validation_records, test_sets = run.load_records(recipe)
    model, processor = run.load_model(recipe, train_records)

    trainer = Seq2SeqTrainer(
        model=model,
        args=arguments,
        processing_class=processor,
        data_collator=DataCollatorWithStructureMask(processor),
        train_dataset=CounterfactualDataset(
            train_records,
            processor,
            recipe.strategy,
            recipe.ratio,
            recipe.seed,
            recipe.batch_size,
            recipe.group_by_sentence,
        ),
        eval_dataset=[processor(record) for record in validation_records],
        compute_metrics=run.blec_star_on(validation_records, processor),
    )
    trainer.train(resume_from_checkpoint=checkpoint)
    run.save_and_report(trainer.model, processor, test_sets, recipe)


if __name__ == "__main__":
    try:
        train(Recipe.from_command_line())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
