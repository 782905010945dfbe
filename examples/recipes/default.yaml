# The model that ships in the package. The run leaves it in outputs/default/adapter.
format_version: 1
backbone: google/flan-t5-base
input_format: verbatim
mask_rule: released
edits:
  none: 36
  value: 16
  header: 7
  noun: 3
  style: 24
  direction: 4
  quantifier: 3
  ordinal: 3
  negation: 2
  delete_caption: 2
grounded: true
natural_share: 0.65
natural_repeats: counterfactual=2,twin=2,logic2text=2,describe=2,repair=2,compared with figures=2,against overall=2,two
  columns=2,in time=2,few at an end=2,among=2,group=2
ratio: inf
lora_rank: 32
bf16: true
lean: true
learning_rate: 8e-4
warmup: 0.03
batch_size: 16
group_by_sentence: true
steps: 3800
checkpoint_steps: 100
keep_best: false
num_beams: 2
exact: false
test_file: validation
output_dir: outputs/default
