# The best model of Liu et al. 2022, for a GPU. The optimiser is that of their released code.
format_version: 1
backbone: Salesforce/codet5-base
mask: true
strategy: mix
ratio: inf
freeze_embeddings: false
dropout: 0.1
optimizer: sgd
learning_rate: 3e-4
schedule: constant
warmup: 0
batch_size: 2
num_beams: 2
max_new_tokens: 180
validation_examples: 0
output_dir: outputs/paper
# The paper does not say how long it trained. This is 20 epochs, each validated.
steps: 85660
checkpoint_steps: 4283
