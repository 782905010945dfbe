# bart-base with masks and Mix on the compact input, in about half an hour on one thread of a CPU that has bfloat16.
format_version: 1
backbone: facebook/bart-base
input_format: compact
group_by_sentence: true
learning_rate: 1e-4
bf16: true
steps: 900
checkpoint_steps: 300
validation_examples: 16
keep_best: false
output_dir: outputs/bart
