# For examples/train_snowball.py, on a GPU: five rounds from BART, with the batch and beam of Liu et al. 2022.
# BART's size, the rates and the lengths are ours: ten epochs in the first round, and half as many steps in the others.
format_version: 1
backbone: facebook/bart-base
input_format: compact
mask: false
ratio: 0
freeze_embeddings: false
dropout: 0.1
learning_rate: 2e-5
batch_size: 4
num_beams: 4
steps: 21420
checkpoint_steps: 2142
validation_examples: 0
rounds: 5
later_steps: 10710
evaluator_backbone: facebook/bart-base
evaluator_epochs: 2
evaluator_learning_rate: 1e-5
output_dir: outputs/paper-snowball
