"""Train a structure-masked model on the stock Trainer, then report on Logic2Text and LCD.

    accelerate launch examples/train.py
    accelerate launch examples/train.py --no-mask --ratio 0 --output-dir outputs/plain
    accelerate launch examples/train.py --recipe examples/recipes/paper.yaml

On a CPU, `accelerate launch --cpu` uses every core instead of one.
Run the same command again to resume from the last checkpoint, or with more --steps to train on.
"""

import sys

from transformers import Seq2SeqTrainer

from logic2text import DataCollatorWithStructureMask
from logic2text.training import Recipe, run
from tablelogic import InputError


def train(recipe: Recipe) -> None:
    arguments = run.training_arguments(recipe)
    checkpoint = run.checkpoint_to_resume(recipe)
    train_records, validation_records = run.training_records(recipe)
    test_sets = run.sets_to_report(recipe)
    model, processor, train_dataset = run.prepare(recipe, train_records)

    trainer = Seq2SeqTrainer(
        model=model,
        args=arguments,
        processing_class=processor,
        data_collator=DataCollatorWithStructureMask(processor),
        train_dataset=train_dataset,
        eval_dataset=[processor(record) for record in validation_records],
        compute_metrics=run.blec_star_on(validation_records, processor),
    )
    if not run.restore_if_finished(model, checkpoint, recipe):
        trainer.train(resume_from_checkpoint=checkpoint)
    run.save_and_report(trainer.model, processor, test_sets, recipe)


if __name__ == "__main__":
    try:
        train(Recipe.from_command_line())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
