# SmolLM2-135M with masks and Mix on the compact input, in about half an hour on one thread of a CPU that has bfloat16.
format_version: 1
backbone: HuggingFaceTB/SmolLM2-135M
input_format: compact
group_by_sentence: true
learning_rate: 3e-4
bf16: true
steps: 360
checkpoint_steps: 180
validation_examples: 16
keep_best: false
exact: false
output_dir: outputs/smollm2
