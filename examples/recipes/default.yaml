# The first stage of the model that ships in the package. default-closing.yaml goes on from its adapter.
format_version: 1
backbone: google-t5/t5-small
input_format: compact
exact_copy: true
edits:
  none: 12
  header: 13
  value: 8
  roles: 3
  direction: 9
  quantifier: 3
  ordinal: 3
  negation: 2
  insert_filter: 10
  delete_filter: 1
  delete_caption: 4
  composed: 32
omission_weight: 0.2
ratio: inf
lora_rank: 32
learning_rate: 2e-3
warmup: 0.02
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 4288
checkpoint_steps: 536
# Validation only watches the run, which ends with its last checkpoint.
validation_examples: 16
keep_best: false
num_beams: 4
output_dir: outputs/default
