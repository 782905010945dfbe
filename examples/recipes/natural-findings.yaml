# The fourth stage of the model that ships in the package, after natural.yaml: mostly the compound findings of
# `describe`, which that stage gets wrong.
format_version: 1
backbone: google-t5/t5-small
input_format: glossed
exact_copy: true
edits:
  none: 36
  header: 20
  value: 14
  noun: 8
  roles: 2
  direction: 9
  quantifier: 3
  ordinal: 3
  negation: 2
  insert_filter: 2
  delete_caption: 2
  unseen: 3
natural_share: 0.8
natural_repeats: repair=6,spread=2,correlation=2,difference=3,leader=3,rate=3,trend=2,peak=2,overview=2,concentration=2
omission_weight: 0.2
ratio: inf
lora_rank: 32
adapter: outputs/natural/adapter
bf16: true
learning_rate: 1.5e-3
warmup: 0.02
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 512
seed: 1
checkpoint_steps: 128
# Validation only watches the run, which ends with its last checkpoint.
validation_examples: 16
keep_best: false
num_beams: 4
exact: false
test_file: validation
output_dir: outputs/natural-findings
