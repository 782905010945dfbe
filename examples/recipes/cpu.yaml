# t5-small with masks and Mix, in about half an hour on one core. These are also train.py's defaults.
format_version: 1
backbone: google-t5/t5-small
mask: true
mask_rule: strict
strategy: mix
ratio: inf
freeze_embeddings: true
dropout: 0
learning_rate: 6e-4
steps: 600
batch_size: 8
checkpoint_steps: 200
validation_examples: 160
