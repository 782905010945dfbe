# t5-small on the glossed input: human sentences, the natural corpus, and typed edits of both.
# The run leaves an adapter of 13 MB in outputs/natural/adapter.
format_version: 1
backbone: google-t5/t5-small
input_format: glossed
exact_copy: true
edits:
  none: 34
  header: 14
  value: 12
  noun: 8
  roles: 2
  direction: 12
  quantifier: 3
  ordinal: 3
  negation: 2
  insert_filter: 3
  delete_caption: 2
  unseen: 5
natural_share: 0.55
omission_weight: 0.2
ratio: inf
lora_rank: 48
learning_rate: 1.5e-3
warmup: 0.02
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 4200
checkpoint_steps: 300
# Validation only watches the run, which ends with its last checkpoint.
validation_examples: 16
keep_best: false
num_beams: 4
exact: false
test_file: validation
output_dir: outputs/natural
