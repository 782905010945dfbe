# The model that ships in the package. The run leaves it in outputs/default/adapter.
format_version: 1
backbone: google/flan-t5-base
input_format: verbatim
edits:
  none: 45
  value: 22
  header: 12
  noun: 3
  direction: 6
  quantifier: 3
  ordinal: 3
  negation: 2
  delete_caption: 4
grounded: true
natural_share: 0.82
natural_repeats: counterfactual=2,twin=2,logic2text=2
omission_weight: 0.5
ratio: inf
lora_rank: 32
bf16: true
lean: true
learning_rate: 8e-4
warmup: 0.03
batch_size: 16
group_by_sentence: true
steps: 3000
checkpoint_steps: 250
# Validation only watches the run, which ends with its last checkpoint.
validation_examples: 16
keep_best: false
num_beams: 2
exact: false
test_file: validation
output_dir: outputs/default
