# The second stage of the model that ships in the package, after default.yaml: more human sentences, and looser wording
# for the rest. natural.yaml goes on from its adapter.
format_version: 1
backbone: google-t5/t5-small
adapter: outputs/default/adapter
input_format: compact
exact_copy: true
edits:
  none: 32
  header: 10
  value: 5
  roles: 4
  direction: 14
  quantifier: 3
  ordinal: 3
  negation: 2
  insert_filter: 5
  delete_caption: 2
  paraphrased: 20
omission_weight: 0.1
ratio: inf
lora_rank: 32
learning_rate: 4e-4
warmup: 0.1
batch_size: 16
group_by_sentence: true
limit_vocabulary: true
steps: 256
checkpoint_steps: 256
validation_examples: 4
keep_best: false
num_beams: 4
seed: 1
output_dir: outputs/default-closing
