# The last stage of the model that ships in the package, after default.yaml: more human sentences, and looser wording
# for the rest. The run leaves the model in outputs/default-closing/adapter.
format_version: 1
backbone: google-t5/t5-small
adapter: outputs/default/adapter
input_format: compact
exact_copy: true
edits:
  none: 26
  header: 12
  value: 5
  roles: 5
  direction: 13
  quantifier: 4
  ordinal: 2
  negation: 2
  insert_filter: 4
  delete_caption: 3
  paraphrased: 24
omission_weight: 0.1
balance_kinds: true
ratio: inf
lora_rank: 32
learning_rate: 8e-4
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 768
checkpoint_steps: 256
validation_examples: 4
keep_best: false
num_beams: 4
seed: 1
output_dir: outputs/default-closing
