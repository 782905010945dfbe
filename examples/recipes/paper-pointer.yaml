# The pointer-generator with the batch, rate and beam of Liu et al. 2022. They give no sizes and no length of training,
# so those are ours: 20 epochs, each validated.
format_version: 1
backbone: pointer-generator
pointer_size: 512
pointer_min_count: 5
mask: false
ratio: 0
freeze_embeddings: false
dropout: 0.2
learning_rate: 3e-4
schedule: constant
warmup: 0
batch_size: 2
num_beams: 2
steps: 85660
checkpoint_steps: 4283
validation_examples: 0
output_dir: outputs/paper-pointer
