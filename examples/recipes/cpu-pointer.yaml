# The pointer-generator at a CPU's size: about ten passes over Logic2Text.
format_version: 1
backbone: pointer-generator
pointer_size: 256
pointer_min_count: 5
mask: false
ratio: 0
freeze_embeddings: false
dropout: 0.2
learning_rate: 3e-3
warmup: 0.02
batch_size: 32
group_by_sentence: true
steps: 2700
checkpoint_steps: 540
max_new_tokens: 80
output_dir: outputs/pointer
