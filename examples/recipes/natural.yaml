# The third stage of the model that ships in the package, after default-closing.yaml. It learns the glossed input, from
# human sentences, the natural corpus, and typed edits of both.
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
natural_repeats: repair=0
omission_weight: 0.2
ratio: inf
lora_rank: 32
adapter: outputs/default-closing/adapter
bf16: true
learning_rate: 1.2e-3
final_learning_rate: 1.0714e-3
warmup: 0.16
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 500
checkpoint_steps: 500
# Validation only watches the run, which ends with its last checkpoint.
validation_examples: 16
keep_best: false
num_beams: 4
exact: false
test_file: validation
output_dir: outputs/natural
